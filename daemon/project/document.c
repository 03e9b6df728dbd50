#include "project/document.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "base/memory.h"
#include "project/fields.h"
#include "project/lines.h"
#include "project/names.h"

#define BACKSLASH_ADVICE                                                                           \
    "write / or \\\\ for a \\ in a text, since a lone backslash starts an escape"

enum { MAX_MISSES = 64 };
enum { MAX_SPELLED_ITEMS = 1024 }; /* More than any key takes. */

/* As in "art\", where the backslash takes the closing quote. JSON then fails on that line. */
static bool has_unclosed_path(struct bytes text, size_t position)
{
    size_t at = MIN(position, text.size);
    while (at && text.data[at - 1] != '\n')
        at--;
    for (; at + 2 < text.size && text.data[at] != '\n'; at++)
        if (text.data[at] == '\\' && text.data[++at] == '"' &&
            strchr(",]} \r\n", text.data[at + 1]))
            return true;
    return false;
}

/* The mistakes that people make most, which jansson calls only an unexpected token. Its position is
 * just past that token. */
static bool explain_syntax(struct bytes text, const json_error_t *syntax, struct error *err)
{
    const char *start = (const char *)text.data;
    if (!text.size)
        return error_at(err, 1, "is empty; write {} in it, or remove it");
    if (memchr(start, 0, text.size))
        return error_set(err, 0, "has zero bytes in it, as UTF-16 does; save it as UTF-8");
    if (json_error_code(syntax) == json_error_invalid_utf8)
        return error_at(err, syntax->line, "has a character that is not UTF-8; save it as UTF-8");
    if (strstr(syntax->text, "invalid escape") || strstr(syntax->text, "invalid Unicode") ||
        has_unclosed_path(text, (size_t)syntax->position))
        return error_at(err, syntax->line, "not valid JSON: " BACKSLASH_ADVICE);

    size_t at = MIN((size_t)syntax->position, text.size);
    int token =
        at && json_error_code(syntax) != json_error_premature_end_of_input ? start[--at] : 0;
    int line = syntax->line;
    while (at && isspace((unsigned char)start[at - 1]))
        line -= start[--at] == '\n';
    if ((token == '}' || token == ']') && at && start[at - 1] == ',')
        return error_at(err, line, "not valid JSON: remove the trailing comma before the %c",
                        token);
    const char *cause = token == '/' || token == '#' ? "it cannot have comments; remove this one"
                        : token == '\''              ? "texts go in double quotes, not single ones"
                                                     : syntax->text;
    return error_at(err, syntax->line, "not valid JSON: %s", cause);
}

bool document_open(struct document *document, struct bytes text, struct error *err)
{
    text = without_bom(text);
    const char *start = (const char *)text.data;
    json_error_t syntax;
    *document = (struct document){ json_loadb(start, text.size, JSON_REJECT_DUPLICATES, &syntax),
                                   start,
                                   start + text.size,
                                   1,
                                   "",
                                   err,
                                   0 };
    if (!document->root)
        return explain_syntax(text, &syntax, err);
    if (json_is_object(document->root))
        return true;
    json_decref(document->root);
    return error_at(err, 1, "must be a JSON object, in { }");
}

void document_enter(struct document *document, const char *key)
{
    document->key = key;
    /* A key that is spelled with escapes is not found, at the cost of reading all the rest. */
    if (document->misses == MAX_MISSES)
        return;
    char *quoted = xformat("\"%s\"", key);
    const char *found = document->at;
    while ((found = memmem(found, document->end - found, quoted, strlen(quoted)))) {
        found += strlen(quoted);
        const char *next = found;
        while (next < document->end && strchr(" \t\r\n", *next))
            next++;
        if (next < document->end && *next == ':')
            break;
    }
    for (; found && document->at < found; document->at++)
        document->line += *document->at == '\n';
    document->misses += !found;
    free(quoted);
}

bool document_expected(struct document *document, const char *what)
{
    return error_at(document->err, document->line, "\"%s\" must be %s", document->key, what);
}

static const struct field *find_field(struct document *document, const struct field *fields)
{
    const char **keys = NULL;
    size_t count = 0;
    for (const struct field *field = fields; field->key; field++)
        ARRAY_PUSH(keys, count, field->key);
    ARRAY_PUSH(keys, count, NULL);
    int index = fields_find_key(document->key, keys, document->err);
    free(keys);
    if (index >= 0)
        return &fields[index];
    document->err->line = document->line;
    return NULL;
}

bool document_read_object(struct document *document, json_t *object, const struct field *fields,
                          void *filled)
{
    if (!json_is_object(object))
        return document_expected(document, "an object, in { }");
    const char *key;
    json_t *value;
    json_object_foreach (object, key, value) {
        document_enter(document, key);
        const struct field *field = find_field(document, fields);
        if (!field)
            return false;
        if (field->read && !field->read(document, value, (char *)filled + field->offset))
            return false;
    }
    return true;
}

bool document_check_escapes(struct document *document, const json_t *value)
{
    static const char controls[] = "\b\f\n\r\t", letters[] = "bfnrt";
    const char *found = json_is_string(value) ? strpbrk(json_string_value(value), controls) : NULL;
    return !found ||
           error_at(document->err, document->line,
                    "\"%s\" has \\%c, which JSON reads as a control character; " BACKSLASH_ADVICE,
                    document->key, letters[strchr(controls, *found) - controls]);
}

char *document_spell(const json_t *value)
{
    if (json_is_string(value))
        return name_normalize(json_string_value(value));
    if (json_is_boolean(value))
        return xstrdup(json_is_true(value) ? "yes" : "no");
    if (json_is_number(value))
        return xformat("%.15g", json_number_value(value));

    char *list = NULL;
    for (size_t i = 0; i < json_array_size(value) && i < MAX_SPELLED_ITEMS; i++) {
        char *item = document_spell(json_array_get(value, i));
        char *longer = xformat("%s%s%s", list ? list : "", list ? "," : "", item ? item : "");
        free(item);
        free(list);
        list = longer;
    }
    return list;
}

void texts_free(struct texts *texts)
{
    for (size_t i = 0; i < texts->count; i++)
        free(texts->items[i]);
    free(texts->items);
    *texts = (struct texts){ 0 };
}

bool document_read_switch(struct document *document, json_t *value, void *target)
{
    *(bool *)target = json_is_true(value);
    return json_is_boolean(value) || document_expected(document, "true or false");
}

bool document_read_text(struct document *document, json_t *value, void *target)
{
    if (!json_string_length(value))
        return document_expected(document, "text, in quotes");
    free(*(char **)target);
    *(char **)target = xstrdup(json_string_value(value));
    return document_check_escapes(document, value);
}

bool document_read_texts(struct document *document, json_t *value, void *target)
{
    struct texts *texts = target;
    size_t count = json_is_array(value) ? json_array_size(value) : 1;
    for (size_t i = 0; i < count; i++) {
        json_t *item = json_is_array(value) ? json_array_get(value, i) : value;
        if (!json_string_length(item))
            return document_expected(document, "a list of texts, such as [\"a\", \"b\"]");
        if (!document_check_escapes(document, item))
            return false;
        ARRAY_PUSH(texts->items, texts->count, xstrdup(json_string_value(item)));
    }
    return true;
}
