/* A header with a constant for each atlas, frame and animation, so that a typo does not compile. */
#include <stdlib.h>
#include <string.h>
#include <utf8proc.h>

#include "export/format.h"
#include "export/formats/labels.h"

struct writer {
    struct export *export;
    struct buffer *out;
    struct map *names; /* By identifier. */
};

/* Upper case, with one `_` for each run of punctuation: C++ reserves names that have two. Other
 * scripts are spelled as code points, which every compiler takes. The caller frees it. */
static char *identifier_of(const char *prefix, const char *name)
{
    char *identifier = xcalloc(strlen(prefix) + strlen(name) + 1, sizeof "_U0000");
    char *end = stpcpy(identifier, prefix);
    bool needs_gap = true;
    for (const uint8_t *rest = (const uint8_t *)name; *rest;) {
        utf8proc_int32_t code;
        utf8proc_ssize_t length = utf8proc_iterate(rest, -1, &code);
        rest += MAX(length, 1);
        if (code >= 'a' && code <= 'z')
            code += 'A' - 'a';
        bool is_plain = (code >= 'A' && code <= 'Z') || (code >= '0' && code <= '9');
        if (is_plain && needs_gap)
            *end++ = '_';
        if (is_plain)
            *end++ = (char)code;
        else if (code > 0x7f)
            end += snprintf(end, sizeof "_U10FFFF", "_U%04X", (unsigned)code);
        needs_gap = !is_plain;
    }
    return identifier;
}

/* In ASCII, whatever the compiler's character set. `\?` keeps trigraphs from forming, and unlike
 * a hexadecimal escape an octal one cannot swallow the next character. */
static void write_c_string(struct buffer *out, const char *text)
{
    text_add_char(out, '"');
    for (const uint8_t *byte = (const uint8_t *)text; *byte; byte++) {
        if (*byte < ' ' || *byte > '~')
            text_add_format(out, "\\%03o", *byte);
        else if (*byte == '"' || *byte == '\\' || *byte == '?')
            text_add_format(out, "\\%c", *byte);
        else
            text_add_char(out, (char)*byte);
    }
    text_add_char(out, '"');
}

/* `frame` is where an error points to; NULL for an atlas. */
static void define(struct writer *writer, const char *prefix, const char *words, const char *name,
                   const struct frame *frame)
{
    char *identifier = identifier_of(prefix, words);
    const char *first = map_get(writer->names, identifier);
    if (!first) {
        map_give(&writer->names, identifier, shared_text(name));
        text_add_format(writer->out, "#define %s ", identifier);
        write_c_string(writer->out, name);
        text_add_char(writer->out, '\n');
    } else if (strcmp(first, name) != 0) {
        char *why = xformat("%s already stands for \"%s\"; rename one", identifier, first);
        export_refuse(writer->export, name, frame, why);
        free(why);
    }
    free(identifier);
}

/* Not FRAME_: windows.h has FRAME_TRAP and others. */
static void define_sprite(struct writer *writer, const char *name, const struct frame *frame)
{
    char *words = label_without_extension(writer->export, name, frame);
    define(writer, "SPRITE", words, name, frame);
    free(words);
}

static void write_atlas(struct writer *writer, const char *name, const struct atlas *atlas)
{
    text_add_char(writer->out, '\n');
    define(writer, "ATLAS", name, name, NULL);
    MAP_EACH (entry, atlas->frames) {
        const struct frame *frame = entry->value;
        define_sprite(writer, entry->key, frame);
        for (size_t i = 0; i < json_array_size(frame->wire.aliases); i++)
            define_sprite(writer, json_string_value(json_array_get(frame->wire.aliases, i)), frame);
    }
    MAP_EACH (entry, atlas->animations) {
        const struct animation *animation = entry->value;
        int milliseconds;
        const char *first = atlasd_wire_animation_frame(animation->wire, 0, &milliseconds);
        define(writer, "ANIMATION", entry->key, entry->key, map_get(atlas->frames, first));
    }
}

static void write_header(struct export *export)
{
    struct export_text text;
    export_text_begin(&text);
    text_add(text.out, "/* The names of the art, written by atlasd. */\n"
                       "#ifndef ATLASD_SPRITES_H\n#define ATLASD_SPRITES_H\n");
    struct writer writer = { .export = export, .out = text.out };
    MAP_EACH (entry, export->atlases)
        write_atlas(&writer, entry->key, entry->value);
    release(writer.names);
    text_add(text.out, "\n#endif\n");
    export_text_end(export, &text, "sprites.h", NULL);
}

const struct format c_format = { .name = "c", .is_text_only = true, .write_profile = write_header };
