#include "export/references.h"

#include <stdlib.h>
#include <string.h>

#include "base/path.h"
#include "export/formats/escape.h"
#include "project/names.h"
#include "source/xml.h"

#define BINARY_FONT "BMF\3"
#define BYTE_ORDER_MARK "\xef\xbb\xbf"
#define SPACES " \t\r\n"
enum { BLOCK_HEADER_SIZE = 5, BLOCK_OF_PAGE_NAMES = 3 };

/* A piece of the text. */
struct run {
    const char *start, *end;
};

struct finder {
    struct run text;
    struct references found;
    bool is_file_property; /* The last value was the "type": "file" of one of Tiled's. */
};

static struct run run_of(struct bytes bytes)
{
    const char *start = bytes.size ? (const char *)bytes.data : "";
    return (struct run){ start, start + bytes.size };
}

static bool starts_with(struct run run, const char *word)
{
    return (size_t)(run.end - run.start) >= strlen(word) && !memcmp(run.start, word, strlen(word));
}

static bool says(struct run run, const char *word)
{
    return starts_with(run, word) && run.start + strlen(word) == run.end;
}

/* These three give the run's end if they find nothing. */

static const char *first_of(struct run run, const char *set)
{
    while (run.start < run.end && !strchr(set, *run.start))
        run.start++;
    return run.start;
}

static const char *first_but(struct run run, const char *set)
{
    while (run.start < run.end && strchr(set, *run.start))
        run.start++;
    return run.start;
}

static const char *past(struct run run, const char *word)
{
    while (run.start < run.end && !starts_with(run, word))
        run.start++;
    return run.start < run.end ? run.start + strlen(word) : run.end;
}

static struct run trimmed(struct run run)
{
    run.start = first_but(run, SPACES);
    while (run.end > run.start && strchr(SPACES, run.end[-1]))
        run.end--;
    return run;
}

/* For the caller to free. NULL if its escapes are broken. */
static char *unescaped(const struct finder *finder, struct run run)
{
    int length = (int)(run.end - run.start);
    char *plain = NULL;
    if (finder->found.syntax == SYNTAX_JSON && memchr(run.start, '\\', length)) {
        json_t *string = json_loadb(run.start - 1, length + 2, JSON_DECODE_ANY, NULL);
        plain = string ? xstrdup(json_string_value(string)) : NULL;
        json_decref(string);
    } else if (finder->found.syntax == SYNTAX_XML && memchr(run.start, '&', length)) {
        char quote = memchr(run.start, '"', length) ? '\'' : '"';
        char *element = xformat("<a b=%c%.*s%c/>", quote, length, run.start, quote);
        xmlDoc *document = xml_parse((struct bytes){ (const uint8_t *)element, strlen(element) },
                                     &(struct error){ 0 });
        const char *value = document ? xml_attribute(xmlDocGetRootElement(document), "b") : NULL;
        plain = value ? xstrdup(value) : NULL;
        xmlFreeDoc(document);
        free(element);
    } else {
        plain = xformat("%.*s", length, run.start);
    }
    return plain;
}

/* `sheet` may be all zero. */
static void add(struct finder *finder, struct run value, struct run sheet)
{
    char *path = value.start < value.end ? unescaped(finder, value) : NULL;
    if (path)
        ARRAY_PUSH(
            finder->found.items, finder->found.count,
            ((struct reference){ value.start - finder->text.start, value.end - finder->text.start,
                                 path, sheet.start ? unescaped(finder, sheet) : NULL }));
}

/* For each member and attribute in turn. */
static bool holds_path(struct finder *finder, struct run key, struct run value)
{
    static const char *const keys[] = {
        "image",
        "normalMap",
        "related_multi_packs",
        "imagePath", /* Sheets. */
        "file",      /* Fonts. */
        "source",
        "template",
        "fileName", /* Tiled. */
        "relPath",
        "bgRelPath",
        "externalRelPath",
        "__tilesetRelPath", /* LDtk. */
    };
    bool holds = finder->is_file_property && says(key, "value");
    finder->is_file_property = says(key, "type") && says(value, "file");
    for (size_t i = 0; i < ARRAY_LEN(keys); i++)
        holds = holds || says(key, keys[i]);
    return holds;
}

static void find_in_json(struct finder *finder, struct run rest, bool is_package)
{
    struct run key = { rest.start, rest.start }, sheet = { 0 };
    int depth = 0, key_depth = 0;
    for (const char *at = rest.start; at < rest.end; at++) {
        depth += (*at == '{' || *at == '[') - (*at == '}' || *at == ']');
        if (*at != '"')
            continue;
        struct run string = { at + 1, at + 1 };
        while (string.end < rest.end && *string.end != '"')
            string.end += 1 + (*string.end == '\\' && string.end + 1 < rest.end);
        if (string.end == rest.end)
            return;
        /* The compact form has its image in an array after the frames. */
        bool follows_frames = is_package && at - rest.start > 3 && !memcmp(at - 3, "},[", 3);
        at = string.end;
        const char *next = first_but((struct run){ at + 1, rest.end }, SPACES);
        if (next < rest.end && *next == ':') {
            key = string;
            key_depth = depth;
            sheet = is_package && depth == 1 ? key : sheet;
        } else if (follows_frames || ((depth == key_depth || says(key, "related_multi_packs")) &&
                                      holds_path(finder, key, string))) {
            add(finder, string, sheet);
        }
    }
}

/* From a tag's name on. Gives the tag's end. */
static const char *find_in_attributes(struct finder *finder, struct run rest)
{
    rest.start = first_of(rest, SPACES ">");
    for (const char *equals; (equals = first_of(rest, "=>")) < rest.end && *equals == '=';) {
        const char *quote = first_of((struct run){ equals, rest.end }, "\"'");
        if (quote == rest.end)
            return quote;
        struct run value = { quote + 1, rest.end };
        value.end = first_of(value, *quote == '"' ? "\"" : "'");
        if (value.end == rest.end)
            return value.end;
        if (holds_path(finder, trimmed((struct run){ rest.start, equals }), value))
            add(finder, value, (struct run){ 0 });
        rest.start = value.end + 1;
    }
    return first_of(rest, ">");
}

static void find_in_xml(struct finder *finder, struct run rest)
{
    bool follows_texture_key = false;
    while ((rest.start = past(rest, "<")) < rest.end) {
        if (starts_with(rest, "!--")) {
            rest.start = past(rest, "-->");
        } else if (starts_with(rest, "![CDATA[")) {
            rest.start = past(rest, "]]>");
        } else if (starts_with(rest, "key>")) {
            follows_texture_key = starts_with(rest, "key>textureFileName<") ||
                                  starts_with(rest, "key>realTextureFileName<");
        } else if (follows_texture_key && starts_with(rest, "string>")) {
            add(finder, (struct run){ past(rest, ">"), first_of(rest, "<") }, (struct run){ 0 });
        } else {
            rest.start = find_in_attributes(finder, rest);
        }
    }
}

static struct run take_line(struct run *rest)
{
    struct run line = { rest->start, first_of(*rest, "\r\n") };
    rest->start = line.end;
    rest->start += starts_with(*rest, "\r");
    rest->start += starts_with(*rest, "\n");
    return trimmed(line);
}

/* In Spine's and libGDX's, a page's name follows an empty line. mkatlas has a key for it. */
static void find_in_atlas(struct finder *finder, struct run rest)
{
    for (bool awaits_page = true; rest.start < rest.end;) {
        struct run line = take_line(&rest);
        if (line.start == line.end) {
            awaits_page = true;
        } else if (awaits_page && starts_with(line, "image:")) {
            add(finder, trimmed((struct run){ past(line, ":"), line.end }), (struct run){ 0 });
        } else if (awaits_page && first_of(line, ":") == line.end) {
            add(finder, line, (struct run){ 0 });
            awaits_page = false;
        }
    }
}

static void find_in_text_font(struct finder *finder, struct run rest)
{
    while (rest.start < rest.end) {
        struct run line = take_line(&rest);
        if (!starts_with(line, "page"))
            continue;
        struct run value = { past(line, "file="), line.end };
        bool is_quoted = starts_with(value, "\"");
        value.start += is_quoted;
        value.end = first_of(value, is_quoted ? "\"" : SPACES);
        add(finder, value, (struct run){ 0 });
    }
}

/* Where that block's header starts; or the font's size. Each block states its own. */
static size_t block_of_page_names(struct bytes font)
{
    for (uint64_t at = strlen(BINARY_FONT); at + BLOCK_HEADER_SIZE <= font.size;
         at += BLOCK_HEADER_SIZE + little_endian(font.data + at + 1, 4))
        if (font.data[at] == BLOCK_OF_PAGE_NAMES)
            return at;
    return font.size;
}

static void find_in_binary_font(struct finder *finder, struct bytes font)
{
    size_t block = block_of_page_names(font), start = block + BLOCK_HEADER_SIZE;
    if (start > font.size)
        return;
    struct run rest = { finder->text.start + start, finder->text.start + start };
    rest.end += MIN(little_endian(font.data + block + 1, 4), font.size - start);
    for (const char *end; (end = memchr(rest.start, 0, rest.end - rest.start));
         rest.start = end + 1)
        add(finder, (struct run){ rest.start, end }, (struct run){ 0 });
}

bool references_may_be_in(const struct loose_file *file)
{
    const struct source_kind *kind = version_facts(file->asset->version)->kind;
    return !file->asset->is_copy &&
           (kind->yield == YIELDS_FILES || kind->is_sheet || kind == &source_particles);
}

const char *references_base(const char *name, const struct loose_file *file)
{
    const struct version *owner = file->asset->version;
    return file->part->name && version_facts(owner)->kind == &source_ldtk ? owner->name : name;
}

struct references references_find(const char *name, struct bytes text)
{
    struct finder finder = { .text = run_of(text) };
    struct run rest = finder.text;
    rest.start += starts_with(rest, BYTE_ORDER_MARK) ? strlen(BYTE_ORDER_MARK) : 0;
    if (starts_with(rest, BINARY_FONT)) {
        finder.found.syntax = SYNTAX_BINARY_FONT;
        find_in_binary_font(&finder, text);
    } else if (memchr(rest.start, 0, rest.end - rest.start)) {
        return finder.found;
    } else if (path_has_extension(name, REGIONS_EXTENSIONS)) {
        find_in_atlas(&finder, rest);
    } else if (starts_with(trimmed(rest), "{")) {
        finder.found.syntax = SYNTAX_JSON;
        find_in_json(&finder, rest, path_has_extension(name, ".pkgJson"));
    } else if (starts_with(trimmed(rest), "<")) {
        finder.found.syntax = SYNTAX_XML;
        find_in_xml(&finder, rest);
    } else {
        find_in_text_font(&finder, rest);
    }
    return finder.found;
}

void references_free(struct references *references)
{
    for (size_t i = 0; i < references->count; i++) {
        free(references->items[i].path);
        free(references->items[i].sheet);
    }
    free(references->items);
    *references = (struct references){ 0 };
}

static const struct map *find_beside(const struct map *files, const char *base, const char *path)
{
    char *name = path_beside(base, path);
    const struct map *found = name ? map_find(files, name) : NULL;
    free(name);
    return found;
}

/* mkatlas starts from the root. Editors of sheets and particles write folders that loaders drop. */
const struct map *references_follow(const struct map *files, const char *base, const char *path)
{
    const struct map *found = find_beside(files, base, path);
    if (!found && path_has_extension(base, ".atlas"))
        found = map_find(files, path);
    const char *name = path + strlen(path);
    while (name > path && !strchr("/\\", name[-1]))
        name--;
    return found ? found : find_beside(files, base, name);
}

static void write_path(struct buffer *out, const struct references *references, const char *path)
{
    switch (references->syntax) {
    case SYNTAX_JSON: {
        struct buffer quoted = { 0 };
        write_json_string(&quoted, path);
        text_add_bytes(out, quoted.data + 1, quoted.size - 2);
        buffer_free(&quoted);
        break;
    }
    case SYNTAX_XML:
        write_xml_text(out, path);
        break;
    case SYNTAX_LINES:
    case SYNTAX_BINARY_FONT:
        text_add(out, path);
        break;
    }
}

bool references_write(const struct references *references, struct bytes text, char *const *paths,
                      struct buffer *out, struct error *err)
{
    size_t copied = 0;
    for (size_t i = 0; i < references->count; i++) {
        const struct reference *reference = &references->items[i];
        if (!paths[i] || strcmp(paths[i], reference->path) == 0)
            continue;
        if (!buffer_append(out, text.data + copied, reference->start - copied, err))
            return false;
        write_path(out, references, paths[i]);
        copied = reference->end;
    }
    if (copied < text.size && !buffer_append(out, text.data + copied, text.size - copied, err))
        return false;
    if (references->syntax == SYNTAX_BINARY_FONT && copied) {
        uint8_t *field = out->data + block_of_page_names(text) + 1;
        uint64_t size = little_endian(field, 4) + out->size - text.size;
        for (int i = 0; i < 4; i++)
            field[i] = (uint8_t)(size >> 8 * i);
    }
    return true;
}
