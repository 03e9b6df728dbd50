/* cocos2d-html5's pkgJson: every sheet in one object, under the name that its plist would have. */
#include <stdlib.h>

#include "export/format.h"
#include "export/formats/cocos_sheet.h"
#include "export/formats/escape.h"

extern const struct format pkgjson_format;

static void write_aliases(struct buffer *out, const char *before, const json_t *aliases)
{
    if (!json_array_size(aliases))
        return;
    text_add(out, before);
    text_add_json(out, json_incref((json_t *)aliases));
}

static void write_parsed_frame(struct buffer *out, const struct cocos_frame *cocos)
{
    const struct wire_frame *wire = &cocos->frame->wire;
    text_add_format(out,
                    ":{\"rect\":{\"x\":%d,\"y\":%d,\"width\":%d,\"height\":%d},\"rotated\":%s,"
                    "\"offset\":{\"x\":%s,\"y\":%s},\"size\":{\"width\":%d,\"height\":%d}",
                    cocos->rect.x, cocos->rect.y, cocos->rect.width, cocos->rect.height,
                    wire->rotated ? "true" : "false", cocos->offset[0], cocos->offset[1],
                    wire->size[0], wire->size[1]);
    write_aliases(out, ",\"aliases\":", wire->aliases);
    text_add_char(out, '}');
}

static void write_compact_frame(struct buffer *out, const struct cocos_frame *cocos)
{
    const struct wire_frame *wire = &cocos->frame->wire;
    text_add_format(out, ":[[%d,%d,%d,%d],[%d,%d],[%s,%s]", cocos->rect.x, cocos->rect.y,
                    cocos->rect.width, cocos->rect.height, wire->size[0], wire->size[1],
                    cocos->offset[0], cocos->offset[1]);
    if (wire->rotated)
        text_add(out, ",1");
    write_aliases(out, wire->rotated ? "," : ",0,", wire->aliases);
    text_add_char(out, ']');
}

struct form {
    const char *before_frames, *before_image, *end;
    void (*write_frame)(struct buffer *out, const struct cocos_frame *cocos);
};

static const struct form parsed = { ":{\"_inited\":true,\"frames\":{",
                                    "},\"meta\":{\"image\":", "}}", write_parsed_frame };
static const struct form compact = { ":[{", "},[", "]]", write_compact_frame };

static void write_sheet(struct buffer *out, const struct form *form,
                        const struct cocos_sheet *sheet, size_t *written)
{
    text_add(out, (*written)++ ? ",\n" : "\n");
    write_json_string(out, sheet->plist);
    text_add(out, form->before_frames);
    for (size_t i = 0; i < sheet->count; i++) {
        text_add(out, i ? ",\n" : "\n");
        write_json_string(out, sheet->frames[i].name);
        form->write_frame(out, &sheet->frames[i]);
    }
    text_add(out, form->before_image);
    write_json_string(out, sheet->image);
    text_add(out, form->end);
}

/* From an entry of a part's "sheet" note. The result borrows the entry, the name and *frame. */
static struct cocos_frame noted_frame(const char *name, json_t *entry, struct frame *frame)
{
    struct cocos_frame cocos = { .frame = frame, .name = (char *)name };
    struct wire_frame *wire = &frame->wire;
    struct wire_rect *rect = &cocos.rect;
    double left = 0, top = 0;
    json_unpack(entry, "{s[iiii] s[ii] s[FF]}", "rect", &rect->x, &rect->y, &rect->width,
                &rect->height, "size", &wire->size[0], &wire->size[1], "corner", &left, &top);
    wire->rotated = json_is_true(json_object_get(entry, "rotated"));
    wire->aliases = json_object_get(entry, "aliases");
    snprintf(cocos.offset[0], sizeof cocos.offset[0], "%g",
             left + (rect->width - wire->size[0]) / 2.0);
    snprintf(cocos.offset[1], sizeof cocos.offset[1], "%g",
             (wire->size[1] - rect->height) / 2.0 - top);
    return cocos;
}

/* A sheet from the art folder that is passed on as it is. */
static void write_noted_sheet(struct export_text *text, const struct export *export,
                              const struct form *form, const struct map *file, size_t *written)
{
    json_t *note = json_object_get(((const struct loose_file *)file->value)->part->notes, "sheet");
    const char *image = json_string_value(json_object_get(note, "image")), *name;
    if (!image)
        return;
    json_t *entries = json_object_get(note, "frames"), *entry;
    struct frame *frames = xcalloc(json_object_size(entries), sizeof *frames);
    struct cocos_sheet sheet = { .plist = (char *)file->key,
                                 .image = export_suffixed(export->naming, image),
                                 .frames =
                                     xcalloc(json_object_size(entries), sizeof *sheet.frames) };
    json_object_foreach (entries, name, entry) {
        sheet.frames[sheet.count] = noted_frame(name, entry, &frames[sheet.count]);
        sheet.count++;
    }
    write_sheet(text->out, form, &sheet, written);
    free(sheet.frames);
    free(sheet.image);
    free(frames);
}

static void write_package(struct export *export)
{
    const struct form *form = export->format == &pkgjson_format ? &parsed : &compact;
    struct export_text text;
    size_t written = 0;
    export_text_begin(&text);
    text_add_char(text.out, '{');
    MAP_EACH (entry, export->atlases) {
        const struct atlas *atlas = entry->value;
        struct cocos_sheet *sheets = cocos_sheets_of(export, entry->key, atlas);
        for (size_t i = 0; i < atlas->page_count; i++)
            write_sheet(text.out, form, &sheets[i], &written);
        cocos_sheets_free(sheets, atlas);
    }
    MAP_EACH (entry, export->snapshot->files)
        write_noted_sheet(&text, export, form, entry, &written);
    text_add(text.out, "\n}\n");
    export_text_end(export, &text, "assets.pkgJson", NULL);
}

/* cocos2d-html5 picks a loader by the extension, and has none for AVIF. */
static const struct loader loader = { .containers[TEXTURE_RGBA8] = IN_PNG | IN_WEBP };

const struct format pkgjson_format = { .name = "pkgjson",
                                       .overrides = COCOS_OVERRIDES,
                                       .loader = &loader,
                                       .write_profile = write_package };

const struct format pkgjson_compact_format = { .name = "pkgjson-compact",
                                               .overrides = COCOS_OVERRIDES,
                                               .loader = &loader,
                                               .write_profile = write_package };
