#include "source/mentions.h"

#include <ctype.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <utf8proc.h>

#include "base/path.h"
#include "os/lock.h"

/* Pictures of no kind of source, and the Tiled files whose pixel values a map in Lua depends on. */
#define OTHER_EXTENSIONS ".dds .tsx .tx .tsj .tj"

/* Without their dots. */
struct extensions {
    struct extension {
        const char *text;
        size_t length;
    } * items;
    size_t count;
    bool starts_with[UCHAR_MAX + 1];
};

static struct extensions of_pictures;

enum {
    LONGEST_MENTION = 512,
    LOOKAHEAD = 16, /* An extension, and what shows that it has ended. */
    WINDOW = 16 << 10,
    /* Scenes and models name their pictures too. What is larger is sound or film. */
    MOST_BINARY_BYTES = 16 << 20,
};

struct mentions {
    const struct extensions *extensions;
    struct extensions own_extensions;
    struct map *found;
    uint64_t size;
    enum { TEXT, BINARY, UTF16_LITTLE, UTF16_BIG } form;
    uint8_t unit[2]; /* Of UTF-16. */

    /* A mention may start from `floor` on, and the dots before `searched` have been looked at. */
    size_t floor, searched, used;
    char window[WINDOW + 1];
};

static void add_extensions(struct extensions *extensions, const char *list)
{
    for (size_t length; *(list += strspn(list, ". ")); list += length) {
        length = strcspn(list, " ");
        unsigned char first = (unsigned char)*list;
        if (isdigit(first) && list[1] == '.') /* Such as ".9.png", whose end is found anyway. */
            continue;
        ARRAY_PUSH(extensions->items, extensions->count, ((struct extension){ list, length }));
        extensions->starts_with[tolower(first)] = extensions->starts_with[toupper(first)] = true;
    }
}

static void gather_extensions(void)
{
    const struct source_kind *kind;
    for (size_t i = 0; (kind = source_kind_at(i)); i++)
        if (kind->is_picture || kind->decode)
            add_extensions(&of_pictures, kind->extensions);
    add_extensions(&of_pictures, OTHER_EXTENSIONS);
}

struct mentions *mentions_new(void)
{
    static struct once once = ONCE_INITIALIZER;
    once_run(&once, gather_extensions);
    struct mentions *mentions = xcalloc(1, sizeof *mentions);
    mentions->extensions = &of_pictures;
    return mentions;
}

struct mentions *mentions_new_of(const char *extensions)
{
    struct mentions *mentions = xcalloc(1, sizeof *mentions);
    add_extensions(&mentions->own_extensions, extensions);
    mentions->extensions = &mentions->own_extensions;
    return mentions;
}

/* The length of an extension that ends a name here, or 0. In binary data, any byte may
 * follow a name. */
static size_t extension_at(const struct extensions *extensions, const char *text, bool is_binary)
{
    size_t longest = 0;
    for (size_t i = 0; i < extensions->count; i++) {
        size_t length = extensions->items[i].length;
        if (strncasecmp(text, extensions->items[i].text, length) != 0)
            continue;
        const unsigned char *after = (const unsigned char *)text + length;
        if (is_binary ||
            (!isalnum(*after) && *after != '_' && !(*after == '.' && isalpha(after[1]))))
            longest = MAX(longest, length);
    }
    return longest;
}

static bool is_in_no_path(unsigned char c)
{
    return c < ' ' || c == 0x7f || strchr("\"<>|", c);
}

static void add_path(struct mentions *mentions, const char *text)
{
    text += strspn(text, " ");
    if (path_extension(text) > path_name(text) && !map_find(mentions->found, text))
        map_set(&mentions->found, text, NULL);
}

/* These may be in a name, or stand before one. The look-up knows ASCII's other punctuation. */
static bool may_open_path(utf8proc_int32_t code, const char *next)
{
    if (code < 0x80)
        return code == '$' || (code == '@' && !isdigit((unsigned char)*next));
    return strchr("PSZ", *utf8proc_category_string(code));
}

/* False if some of it is not UTF-8. */
static bool add(struct mentions *mentions, const char *text)
{
    const char *start = text, *opened = text;
    bool is_utf8 = true;
    for (const char *at = text; *at;) {
        utf8proc_int32_t code;
        utf8proc_ssize_t length = utf8proc_iterate((const utf8proc_uint8_t *)at, -1, &code);
        bool is_break = length < 0 || is_in_no_path(*at) || code == 0xfeff;
        is_utf8 &= length >= 0;
        at += MAX(length, 1);
        start = is_break ? at : start;
        opened = is_break || may_open_path(code, at) ? at : opened;
    }
    add_path(mentions, start);
    if (opened != start)
        add_path(mentions, opened);
    return is_utf8;
}

static void add_as_latin_1(struct mentions *mentions, const char *text)
{
    utf8proc_uint8_t wide[2 * LONGEST_MENTION + 1], *end = wide;
    for (; *text; text++)
        end += utf8proc_encode_char((unsigned char)*text, end);
    *end = 0;
    add(mentions, (const char *)wide);
}

/* Reads an escape of XML, of a URL or of a quote. Gives its length, or 0. */
static int read_escape(const char *text, char **out)
{
    char *end = NULL;
    long code = 0;
    if (text[0] == '%' && isxdigit((unsigned char)text[1]) && isxdigit((unsigned char)text[2])) {
        *(*out)++ = (char)strtol((char[]){ text[1], text[2], 0 }, NULL, 16);
        return 3;
    }
    if (text[0] == '\\' && (text[1] == '\'' || text[1] == ' ')) {
        *(*out)++ = text[1];
        return 2;
    }
    if (strncmp(text, "&amp;", 5) == 0 || strncmp(text, "&apos;", 6) == 0) {
        *(*out)++ = text[2] == 'm' ? '&' : '\'';
        return text[2] == 'm' ? 5 : 6;
    }
    if (strncmp(text, "&#", 2) == 0)
        code = text[2] == 'x' ? strtol(text + 3, &end, 16) : strtol(text + 2, &end, 10);
    if (code <= 0 || code > 0x10ffff || *end != ';')
        return 0;
    *out += utf8proc_encode_char((utf8proc_int32_t)code, (utf8proc_uint8_t *)*out);
    return (int)(end + 1 - text);
}

/* The text's language is unknown, so each reading of its escapes counts. */
static void add_readings(struct mentions *mentions, char *text)
{
    if (!add(mentions, text) && mentions->form == TEXT)
        add_as_latin_1(mentions, text);
    if (strchr(text, '\\')) {
        char *quoted = xformat("\"%s\"", text);
        json_t *string = json_loads(quoted, JSON_DECODE_ANY, NULL);
        if (string)
            add(mentions, json_string_value(string));
        json_decref(string);
        free(quoted);
    }
    if (strpbrk(text, "%&\\")) {
        char *out = text;
        for (const char *at = text; *at;) {
            int length = read_escape(at, &out);
            if (!length)
                *out++ = *at;
            at += MAX(length, 1);
        }
        *out = 0;
        add(mentions, text);
    }
}

static void take_mention(struct mentions *mentions, size_t end)
{
    size_t start = end;
    while (start > mentions->floor && end - start < LONGEST_MENTION &&
           !is_in_no_path(mentions->window[start - 1]))
        start--;
    char *text = xformat("%.*s", (int)(end - start), mentions->window + start);
    add_readings(mentions, text);
    free(text);
    mentions->floor = end;
}

static void search_up_to(struct mentions *mentions, size_t end)
{
    char *window = mentions->window;
    window[mentions->used] = 0;
    for (const char *dot = window + mentions->searched;
         (dot = memchr(dot, '.', window + end - dot)); dot++) {
        /* Most dots are those of numbers. */
        size_t length = mentions->extensions->starts_with[(unsigned char)dot[1]]
                            ? extension_at(mentions->extensions, dot + 1, mentions->form == BINARY)
                            : 0;
        if (length)
            take_mention(mentions, dot + 1 + length - window);
    }
    mentions->searched = end;
}

static void read_narrow(struct mentions *mentions, struct bytes piece)
{
    while (piece.size) {
        size_t size = MIN(piece.size, WINDOW - mentions->used);
        memcpy(mentions->window + mentions->used, piece.data, size);
        mentions->used += size;
        piece = (struct bytes){ piece.data + size, piece.size - size };
        if (mentions->used < WINDOW)
            return;

        search_up_to(mentions, WINDOW - LOOKAHEAD);
        const size_t dropped = WINDOW - LOOKAHEAD - LONGEST_MENTION;
        memmove(mentions->window, mentions->window + dropped, WINDOW - dropped);
        mentions->used -= dropped;
        mentions->searched -= dropped;
        mentions->floor -= MIN(mentions->floor, dropped);
    }
}

static void read_utf16(struct mentions *mentions, struct bytes piece)
{
    int high = mentions->form == UTF16_LITTLE;
    for (size_t i = 0; i < piece.size; i++) {
        size_t half = (mentions->size + i) % 2;
        mentions->unit[half] = piece.data[i];
        uint8_t text[4];
        int code = mentions->unit[high] << 8 | mentions->unit[!high];
        if (half)
            read_narrow(mentions, (struct bytes){ text, utf8proc_encode_char(code, text) });
    }
}

void mentions_read(struct mentions *mentions, struct bytes piece)
{
    if (!mentions->size && piece.size >= 2)
        mentions->form = memcmp(piece.data, "\xff\xfe", 2) == 0                      ? UTF16_LITTLE
                         : memcmp(piece.data, "\xfe\xff", 2) == 0                    ? UTF16_BIG
                         : memchr(piece.data, 0, MIN(piece.size, SOURCE_START_SIZE)) ? BINARY
                                                                                     : TEXT;
    if (mentions->form == BINARY)
        piece.size = MIN(piece.size, MOST_BINARY_BYTES - mentions->size);
    (mentions->form >= UTF16_LITTLE ? read_utf16 : read_narrow)(mentions, piece);
    mentions->size += piece.size;
}

/* One spelling for all that lead to the same file, from a folder deep enough for any `..`. The
 * caller frees it. */
static char *plain_path(const char *written)
{
    char *path = path_beside("1/2/3/4/5/6/7/8/", written);
    return path ? path : xstrdup(written);
}

/* What a map or font names in the way of its kind is made together with it. Those names are in the
 * text as well. */
static bool is_own_link(const struct map *own, const char *mention)
{
    bool is_own = false;
    for (const char *start = mention; own && !is_own && *start; start++) {
        char *path = start == mention || strchr(" ='", start[-1]) ? plain_path(start) : NULL;
        is_own = path && map_find(own, path);
        free(path);
    }
    return is_own;
}

struct map *mentions_take(struct mentions *mentions, bool *is_binary)
{
    search_up_to(mentions, mentions->used);
    struct map *found = mentions->found;
    *is_binary = mentions->form == BINARY;
    free(mentions->own_extensions.items);
    free(mentions);
    return found;
}

void mentions_finish(struct mentions *mentions, struct facts *facts)
{
    bool is_binary;
    struct map *found = mentions_take(mentions, &is_binary);
    enum yield yield = facts->kind->yield;
    struct map *own = NULL;
    for (size_t i = 0; yield == YIELDS_FILES && i < json_array_size(facts_links(facts)); i++) {
        char *path = plain_path(link_at(facts_links(facts), i).written);
        map_set(&own, path, NULL);
        free(path);
    }
    bool is_shipped = yield == YIELDS_FILES || yield == YIELDS_ITSELF;
    MAP_EACH (entry, is_shipped ? found : NULL)
        if (!is_own_link(own, entry->key))
            facts_add_link(facts, entry->key, LINK_MENTIONS);
    release(own);
    release(found);
}
