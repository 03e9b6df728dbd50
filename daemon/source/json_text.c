#include "source/json_text.h"

#include <jansson.h>
#include <stdlib.h>

#include "base/decimal.h"
#include "base/memory.h"
#include "base/text.h"
#include "project/lines.h"
#include "source/utf16.h"

enum { MAX_DEPTH = 128, MAX_VALUES = 1 << 24, LISTED_NUMBERS = 4 };

struct scanner {
    const char *at, *end;
    int line;
    struct buffer *spans;
    struct error *err;
};

static bool refuse(const struct scanner *in, const char *wanted)
{
    return in->at >= in->end ? error_at(in->err, in->line, "not valid JSON: it ends early")
                             : error_at(in->err, in->line, "not valid JSON: %s expected", wanted);
}

static void pass_spaces(struct scanner *in)
{
    for (; *in->at == ' ' || *in->at == '\n' || *in->at == '\t' || *in->at == '\r'; in->at++)
        in->line += *in->at == '\n';
}

static bool take(struct scanner *in, char wanted)
{
    bool is_there = *in->at == wanted;
    in->at += is_there;
    return is_there;
}

static bool take_mark(struct scanner *in, char wanted)
{
    pass_spaces(in);
    return take(in, wanted);
}

static bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static bool take_digits(struct scanner *in)
{
    const char *start = in->at;
    while (is_digit(*in->at))
        in->at++;
    return in->at != start;
}

static bool scan_number(struct scanner *in)
{
    take(in, '-');
    bool ok = (take(in, '0') || take_digits(in)) && (!take(in, '.') || take_digits(in));
    if (ok && (take(in, 'e') || take(in, 'E'))) {
        in->at += *in->at == '+' || *in->at == '-';
        ok = take_digits(in);
    }
    return ok || refuse(in, "a digit");
}

static json_t *load_string(const char *start, size_t length, json_error_t *syntax)
{
    return json_loadb(start, length, JSON_DECODE_ANY | JSON_ALLOW_NUL, syntax);
}

static bool scan_string(struct scanner *in)
{
    const char *start = in->at;
    if (!take(in, '"'))
        return refuse(in, "a key");
    bool is_plain = true;
    for (; !take(in, '"'); in->at++) {
        unsigned char c = *in->at;
        if (c < ' ')
            return refuse(in, "a closing quote");
        is_plain &= c < 0x80 && (c != '\\' || in->at[1] == '/');
        in->at += c == '\\' && in->at[1];
    }
    if (is_plain)
        return true;
    json_error_t syntax;
    json_t *string = load_string(start, in->at - start, &syntax);
    bool ok = string || error_at(in->err, in->line, "not valid JSON: %s", syntax.text);
    json_decref(string);
    return ok;
}

static bool scan_word(struct scanner *in)
{
    const char *word = *in->at == 't' ? "true" : *in->at == 'f' ? "false" : "null";
    if (!has_prefix(in->at, word))
        return refuse(in, "a value");
    in->at += strlen(word);
    return true;
}

static bool starts_number(const char *text)
{
    return *text == '-' || is_digit(*text);
}

static bool scan_value(struct scanner *in, const char *key, int depth);

static bool scan_children(struct scanner *in, int depth)
{
    if (depth > MAX_DEPTH)
        return error_at(in->err, in->line, "nests values deeper than the limit of %d", MAX_DEPTH);
    bool is_object = *in->at++ == '{';
    char closer = is_object ? '}' : ']';
    if (take_mark(in, closer))
        return true;
    size_t count = 0;
    do {
        pass_spaces(in);
        const char *key = is_object ? in->at : NULL;
        if (key && !(scan_string(in) && (take_mark(in, ':') || refuse(in, "':'"))))
            return false;
        bool is_unlisted = !key && count++ >= LISTED_NUMBERS && starts_number(in->at);
        if (!(is_unlisted ? scan_number(in) : scan_value(in, key, depth)))
            return false;
    } while (take_mark(in, ','));
    return take(in, closer) || refuse(in, is_object ? "',' or '}'" : "',' or ']'");
}

static bool scan_value(struct scanner *in, const char *key, int depth)
{
    pass_spaces(in);
    struct span span = { in->at, .key_distance = key ? in->at - key : 0, .line = in->line };
    size_t place = in->spans->size;
    if (place / sizeof span >= MAX_VALUES)
        return error_set(in->err, 0, "has more values than the limit of %d", MAX_VALUES);
    if (!buffer_append(in->spans, &span, sizeof span, in->err))
        return false;
    bool ok = *in->at == '{' || *in->at == '[' ? scan_children(in, depth + 1)
              : *in->at == '"'                 ? scan_string(in)
              : starts_number(in->at)          ? scan_number(in)
                                               : scan_word(in);
    span.length = in->at - span.start;
    span.inner_count = (in->spans->size - place) / sizeof span - 1;
    memcpy(in->spans->data + place, &span, sizeof span);
    return ok;
}

bool json_text_parse(struct bytes bytes, struct json_text *text, struct error *err)
{
    *text = (struct json_text){ .decoded = utf16_decode(bytes) };
    if (!bytes.size)
        return error_set(err, 0, "the file is empty");
    text->bytes = text->decoded
                      ? (struct bytes){ (const uint8_t *)text->decoded, strlen(text->decoded) }
                      : without_bom(bytes);
    const char *start = (const char *)text->bytes.data;
    struct scanner in = { start, start + text->bytes.size, 1, &text->spans, err };
    if (!scan_value(&in, NULL, 0))
        return false;
    pass_spaces(&in);
    if (in.at != in.end)
        return refuse(&in, "the end of the file");
    text->root = (const void *)text->spans.data;
    return true;
}

void json_text_free(struct json_text *text)
{
    buffer_free(&text->spans);
    free(text->decoded);
}

bool json_text_opens_object(const struct json_text *text)
{
    const char *start = text->bytes.size ? (const char *)text->bytes.data : "";
    start += strspn(start, " \t\r\n");
    return *start == '{' || !*start;
}

const struct span *span_next(const struct span *parent, const struct span *previous)
{
    if (!parent)
        return NULL;
    const struct span *next = previous ? previous + previous->inner_count + 1 : parent + 1;
    return next <= parent + parent->inner_count ? next : NULL;
}

static bool quotes(const char *text, const char *word)
{
    return *text == '"' && text[1] == *word && has_prefix(text + 1, word) &&
           text[1 + strlen(word)] == '"';
}

bool span_has_key(const struct span *member, const char *key)
{
    return member && member->key_distance && quotes(member->start - member->key_distance, key);
}

/* The last with that key, as JavaScript has it. */
const struct span *span_member(const struct span *object, const char *key)
{
    const struct span *found = NULL;
    SPAN_EACH (member, object)
        if (span_has_key(member, key))
            found = member;
    return found;
}

const struct span *span_item(const struct span *array, size_t index)
{
    SPAN_EACH (item, array)
        if (index-- == 0)
            return item;
    return NULL;
}

bool span_is_number(const struct span *value)
{
    return value && starts_number(value->start);
}

bool span_says(const struct span *value, const char *word)
{
    return value && quotes(value->start, word);
}

double span_number(const struct span *value)
{
    return span_is_number(value) ? strtod(value->start, NULL) : 0;
}

char *span_string(const struct span *value)
{
    json_t *string =
        value && *value->start == '"' ? load_string(value->start, value->length, NULL) : NULL;
    char *copy = string ? xstrdup(json_string_value(string)) : NULL;
    json_decref(string);
    return copy;
}

char *json_quote(const char *string)
{
    json_t *value = json_string(string);
    char *quoted = json_dumps(value, JSON_ENCODE_ANY);
    json_decref(value);
    if (!quoted)
        out_of_memory();
    return quoted;
}

struct edit {
    const char *start, *end;
    char *text;
    size_t index;
};

static const char *end_of(const struct span *value)
{
    return value->start + value->length;
}

/* Takes over the text. */
static void add_edit(struct edits *edits, const char *start, const char *end, char *text)
{
    struct edit edit = { start, end, text, edits->count };
    ARRAY_PUSH(edits->items, edits->count, edit);
}

void edits_replace(struct edits *edits, const struct span *value, const char *json)
{
    add_edit(edits, value->start, end_of(value), xstrdup(json));
}

void edits_set_number(struct edits *edits, const struct span *value, double number)
{
    if (span_is_number(value) && span_number(value) != number)
        edits_replace(edits, value, decimal_of(number).text);
}

void edits_set_string(struct edits *edits, const struct span *value, const char *string)
{
    char *old = span_string(value);
    if (old && strcmp(old, string) != 0)
        add_edit(edits, value->start, end_of(value), json_quote(string));
    free(old);
}

void edits_add_member(struct edits *edits, const struct span *object, const char *key,
                      const char *json)
{
    const char *place = object->start + 1;
    SPAN_EACH (member, object)
        place = end_of(member);
    bool is_first =
        !object->inner_count && !(edits->count && edits->items[edits->count - 1].start == place);
    add_edit(edits, place, place, xformat("%s\"%s\":%s", is_first ? "" : ", ", key, json));
}

void edits_remove_member(struct edits *edits, const struct span *object, const char *key)
{
    const struct span *member = span_member(object, key), *previous = NULL;
    if (!member)
        return;
    SPAN_EACH (other, object)
        previous = other < member ? other : previous;
    /* One comma goes with it. */
    const struct span *next = previous ? NULL : span_next(object, member);
    add_edit(edits, previous ? end_of(previous) : member->start - member->key_distance,
             next ? next->start - next->key_distance : end_of(member), xstrdup(""));
}

static int compare_edits(const void *first, const void *second)
{
    const struct edit *a = first, *b = second;
    if (a->start != b->start)
        return a->start < b->start ? -1 : 1;
    return a->index < b->index ? -1 : 1;
}

bool edits_apply(struct edits *edits, const struct json_text *text, struct buffer *out,
                 struct error *err)
{
    if (edits->count)
        qsort(edits->items, edits->count, sizeof *edits->items, compare_edits);
    const char *at = (const char *)text->bytes.data, *end = at + text->bytes.size;
    for (size_t i = 0; i < edits->count; i++) {
        const struct edit *edit = &edits->items[i];
        if (edit->start < at) /* The first change to a value stands. */
            continue;
        if (!buffer_append(out, at, edit->start - at, err) ||
            !buffer_append(out, edit->text, strlen(edit->text), err))
            return false;
        at = edit->end;
    }
    return buffer_append(out, at, end - at, err);
}

bool product_add_edited(struct product *product, const char *name, struct bytes original,
                        const struct json_text *text, struct edits *edits, struct error *err)
{
    if (!edits->count)
        return product_add_copy(product, name, original, err);
    struct buffer out = { 0 };
    bool ok = edits_apply(edits, text, &out, err);
    if (ok)
        product_add_file(product, name, &out);
    buffer_free(&out);
    return ok;
}

void edits_free(struct edits *edits)
{
    for (size_t i = 0; i < edits->count; i++)
        free(edits->items[i].text);
    free(edits->items);
    *edits = (struct edits){ 0 };
}
