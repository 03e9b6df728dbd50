/* The text and XML encodings of BMFont, which have the same tags and keys. */
#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "project/fields.h"
#include "project/lines.h"
#include "source/font/file.h"
#include "source/xml.h"

enum { MAX_VALUE = 65535 };

const struct font_key font_keys[] = {
    { "size", TAG_INFO, FONT_SIZE, 1, false, 0, STORED_S16 },
    { "padding", TAG_INFO, FONT_PADDING, 4, false, 7, STORED_U8 },
    { "spacing", TAG_INFO, FONT_SPACING, 2, false, 11, STORED_U8 },
    { "outline", TAG_INFO, FONT_OUTLINE, 1, false, 13, STORED_U8 },
    { "lineHeight", TAG_COMMON, FONT_LINE_HEIGHT, 1, true, 0, STORED_U16 },
    { "base", TAG_COMMON, FONT_BASE, 1, false, 2, STORED_U16 },
    { "scaleW", TAG_COMMON, FONT_PAGE_WIDTH, 1, false, 4, STORED_U16 },
    { "scaleH", TAG_COMMON, FONT_PAGE_HEIGHT, 1, false, 6, STORED_U16 },
    { "packed", TAG_COMMON, FONT_PACKED, 1, false, 10, STORED_U8 },
    { "id", TAG_PAGE, FONT_PAGE, 1, false, 0, STORED_U8 },
    { "x", TAG_CHAR, FONT_X, 1, true, 4, STORED_U16 },
    { "y", TAG_CHAR, FONT_Y, 1, true, 6, STORED_U16 },
    { "width", TAG_CHAR, FONT_WIDTH, 1, true, 8, STORED_U16 },
    { "height", TAG_CHAR, FONT_HEIGHT, 1, true, 10, STORED_U16 },
    { "xoffset", TAG_CHAR, FONT_X_OFFSET, 1, true, 12, STORED_S16 },
    { "yoffset", TAG_CHAR, FONT_Y_OFFSET, 1, true, 14, STORED_S16 },
    { "xadvance", TAG_CHAR, FONT_ADVANCE, 1, true, 16, STORED_S16 },
    { "page", TAG_CHAR, FONT_PAGE, 1, false, 18, STORED_U8 },
    { "chnl", TAG_CHAR, FONT_CHANNELS, 1, false, 19, STORED_U8 },
    { "amount", TAG_KERNING, FONT_KERNING, 1, true, 8, STORED_S16 },
    { "distanceRange", TAG_DISTANCE, FONT_DISTANCE_RANGE, 1, false, 0, STORED_U8 },
    { 0 },
};

/* One line or element, whose values can be read and replaced by key. */
struct element {
    const char *tag;
    int line;
    void *self;
    const char *(*get)(void *self, const char *key);
    void (*set)(void *self, const char *key, const char *value);
};

static enum font_tag tag_named(const char *name)
{
    static const char *const names[] = { "",     "info",    "common",       "page",
                                         "char", "kerning", "distanceField" };
    for (size_t i = 0; i < ARRAY_LEN(names); i++)
        if (strcmp(name, names[i]) == 0)
            return (enum font_tag)i;
    return TAG_OTHER;
}

static bool read_key(const struct element *element, const struct font_key *key, double *values,
                     struct error *err)
{
    const char *text = element->get(element->self, key->name);
    if (!text)
        return !key->is_required ||
               error_at(err, element->line, "this %s has no %s", element->tag, key->name);
    int count = fields_read_numbers(text, ",", values, key->count);
    bool ok = count > 0;
    for (int i = 0; i < count; i++)
        ok &= values[i] >= -MAX_VALUE && values[i] <= MAX_VALUE;
    return ok ||
           error_at(err, element->line, "%s is \"%.40s\", but takes %s from -%d to %d", key->name,
                    text, key->count > 1 ? "numbers" : "a number", MAX_VALUE, MAX_VALUE);
}

static void write_key(const struct element *element, const struct font_key *key,
                      const double *values)
{
    char text[80];
    int length = 0;
    for (int i = 0; i < key->count; i++)
        length += snprintf(text + length, sizeof text - length, "%s%g", i ? "," : "", values[i]);
    element->set(element->self, key->name, text);
}

/* An id of -1 wraps round, as in the binary encoding. What is no number matches no character. */
static uint32_t read_code(const struct element *element, const char *key)
{
    const char *text = element->get(element->self, key);
    char *end = NULL;
    long long code = text ? strtoll(text, &end, 10) : 0;
    return text && end != text ? (uint32_t)code : UINT32_MAX - 1;
}

static bool visit_element(const struct element *element, const struct font_walk *walk,
                          struct error *err)
{
    struct font_record record = { .tag = tag_named(element->tag), .line = element->line };
    if (record.tag == TAG_OTHER)
        return true;
    for (const struct font_key *key = font_keys; key->name; key++)
        if (key->tag == record.tag && !read_key(element, key, &record.values[key->first], err))
            return false;
    if (record.tag == TAG_CHAR || record.tag == TAG_KERNING)
        record.codes[0] = read_code(element, record.tag == TAG_CHAR ? "id" : "first");
    if (record.tag == TAG_KERNING)
        record.codes[1] = read_code(element, "second");
    if (record.tag == TAG_PAGE)
        record.file = element->get(element->self, "file");
    if (!walk->visit(walk->context, &record, err))
        return false;
    if (!walk->out)
        return true;

    for (const struct font_key *key = font_keys; key->name; key++)
        if (key->tag == record.tag && element->get(element->self, key->name))
            write_key(element, key, &record.values[key->first]);
    if (record.file)
        element->set(element->self, "file", record.file);
    return true;
}

struct word {
    const char *key, *value; /* A bare word has no value. */
    bool is_quoted;
    char *copy; /* Or NULL. What `value` points to, if that is not in the line. */
};

struct words {
    struct word *items;
    size_t count;
};

static struct word *find_word(const struct words *words, const char *key)
{
    for (size_t i = 1; i < words->count; i++)
        if (words->items[i].value && strcmp(words->items[i].key, key) == 0)
            return &words->items[i];
    return NULL;
}

static const char *get_word(void *words, const char *key)
{
    const struct word *word = find_word(words, key);
    return word ? word->value : NULL;
}

static void set_word(void *words, const char *key, const char *value)
{
    struct word *word = find_word(words, key);
    free(word->copy);
    word->value = word->copy = xstrdup(value);
    word->is_quoted |= strchr(value, ' ') != NULL;
}

#define BLANKS " \t"

static bool is_at_key(const char *text)
{
    const char *end = text;
    while (isalpha((unsigned char)*end))
        end++;
    return end > text && end[strspn(end, BLANKS)] == '=';
}

/* Nothing is escaped, and tools write letter=""", so a quote closes only before a space or key. */
static char *closing_quote(char *text)
{
    char *quote = strchr(text, '"');
    while (quote && quote[1] && !strchr(BLANKS, quote[1]) && !is_at_key(quote + 1))
        quote = strchr(quote + 1, '"');
    return quote;
}

/* A value without quotes lasts until the next key: it may have spaces, as `my font.png` and `1, 2`
 * do. Hiero pads its numbers to a width, so a long one touches that key: `id=128512x=16`. */
static char *end_of_value(char *text)
{
    char *end = text + strspn(text, "0123456789+-.,");
    if (is_at_key(end))
        return end;
    end += strcspn(end, BLANKS);
    for (char *next; *(next = end + strspn(end, BLANKS)) && !is_at_key(next);) {
        if (next[strcspn(next, "=" BLANKS)] == '=')
            break;
        end = next + strcspn(next, BLANKS);
    }
    return end;
}

/* Gives the rest of the line. */
static char *take_value(char *text, struct word *word)
{
    text += strspn(text, BLANKS);
    char *quote = *text == '"' ? closing_quote(text + 1) : NULL;
    word->is_quoted = quote;
    if (quote) {
        word->value = text + 1;
        *quote = 0;
        return quote + 1;
    }
    char *end = end_of_value(text);
    word->value = word->copy = xformat("%.*s", (int)(end - text), text);
    return end;
}

static struct words split_words(char *text)
{
    struct words words = { 0 };
    while (*(text += strspn(text, BLANKS))) {
        struct word word = { .key = text };
        char *end = text + strcspn(text, "=" BLANKS);
        text = end + strspn(end, BLANKS);
        if (*text == '=')
            text = take_value(text + 1, &word);
        *end = 0;
        ARRAY_PUSH(words.items, words.count, word);
    }
    return words;
}

static bool write_words(const struct words *words, struct buffer *out, struct error *err)
{
    for (size_t i = 0; i < words->count; i++) {
        const struct word *word = &words->items[i];
        const char *quote = word->is_quoted ? "\"" : "";
        const char *pieces[] = { word->key, word->value ? "=" : "",
                                 quote,     word->value ? word->value : "",
                                 quote,     i + 1 < words->count ? " " : "\n" };
        for (size_t k = 0; k < ARRAY_LEN(pieces); k++)
            if (*pieces[k] && !buffer_append(out, pieces[k], strlen(pieces[k]), err))
                return false;
    }
    return true;
}

static bool walk_line(char *text, int number, const struct font_walk *walk, struct error *err)
{
    struct words words = split_words(text);
    if (!words.count)
        return true;
    struct element element = { words.items[0].key, number, &words, get_word, set_word };
    bool ok =
        visit_element(&element, walk, err) && (!walk->out || write_words(&words, walk->out, err));
    for (size_t i = 0; i < words.count; i++)
        free(words.items[i].copy);
    free(words.items);
    return ok;
}

bool font_walk_text(struct bytes file, const struct font_walk *walk, struct error *err)
{
    char *copy = lines_copy(file, err);
    bool ok = copy;
    int number = 0;
    for (char *rest = copy, *line; ok && (line = lines_take(&rest));)
        ok = walk_line(line, ++number, walk, err);
    free(copy);
    return ok;
}

static const char *get_attribute(void *node, const char *key)
{
    return xml_attribute(node, key);
}

static void set_attribute(void *node, const char *key, const char *value)
{
    xmlSetProp(node, (const xmlChar *)key, (const xmlChar *)value);
}

static bool visit_node(xmlNode *node, const struct font_walk *walk, struct error *err)
{
    struct element element = { (const char *)node->name, (int)xmlGetLineNo(node), node,
                               get_attribute, set_attribute };
    return visit_element(&element, walk, err);
}

bool font_walk_xml(struct bytes file, const struct font_walk *walk, struct error *err)
{
    xmlDoc *document = xml_parse(file, err);
    if (!document)
        return false;
    bool ok = true;
    for (xmlNode *node = xmlFirstElementChild(xmlDocGetRootElement(document)); ok && node;
         node = xmlNextElementSibling(node)) {
        ok = visit_node(node, walk, err);
        for (xmlNode *child = xmlFirstElementChild(node); ok && child;
             child = xmlNextElementSibling(child))
            ok = visit_node(child, walk, err);
    }
    ok = ok && (!walk->out || xml_write(document, walk->out, err));
    xmlFreeDoc(document);
    return ok;
}
