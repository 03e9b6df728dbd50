/* A user's JSON, as places in its text. Jansson would respell every number and keep each tile of a
 * layer in memory; with this, a few values are replaced and every other byte stays. */
#ifndef SOURCE_JSON_TEXT_H
#define SOURCE_JSON_TEXT_H
#include "source/product.h"

/* A value. Those within it follow it in memory. Of the numbers in an array, only those in the first
 * four places are listed. */
struct span {
    const char *start;
    uint32_t length;
    uint32_t key_distance; /* Back from `start` to the quote that opens its key, or 0. */
    uint32_t inner_count;  /* At any depth. */
    int line;
};

struct json_text {
    struct bytes bytes; /* In UTF-8, with no byte order mark. */
    const struct span *root;
    struct buffer spans;
    char *decoded;
};

/* Borrows the bytes, which a NUL must follow. Free it after a failure too. */
bool json_text_parse(struct bytes bytes, struct json_text *text, struct error *err);
void json_text_free(struct json_text *text);
/* After a failure: whether it began as an object does, or ended before that could show. */
bool json_text_opens_object(const struct json_text *text);

/* All of these accept NULL, and a value of another type. */

const struct span *span_next(const struct span *parent, const struct span *previous);
#define SPAN_EACH(child, parent)                                                                   \
    for (const struct span *child##_parent = (parent), *(child) = span_next(child##_parent, NULL); \
         (child); (child) = span_next(child##_parent, child))

const struct span *span_member(const struct span *object, const char *key);
const struct span *span_item(const struct span *array, size_t index);
bool span_has_key(const struct span *member, const char *key);
bool span_is_number(const struct span *value);
bool span_says(const struct span *value, const char *word); /* Whether it is that string. */
double span_number(const struct span *value);               /* Or 0. */
char *span_string(const struct span *value);                /* For the caller to free, or NULL. */

static inline bool span_is_object(const struct span *value)
{
    return value && *value->start == '{';
}

static inline bool span_is_array(const struct span *value)
{
    return value && *value->start == '[';
}

/* Changes to one text, in any order. All zero is none. */
struct edits {
    struct edit *items;
    size_t count;
};

void edits_replace(struct edits *edits, const struct span *value, const char *json);
/* These two leave alone a value that is equal already, or is absent or of another type. */
void edits_set_number(struct edits *edits, const struct span *value, double number);
void edits_set_string(struct edits *edits, const struct span *value, const char *string);
void edits_add_member(struct edits *edits, const struct span *object, const char *key,
                      const char *json);
void edits_remove_member(struct edits *edits, const struct span *object, const char *key);

/* Appends the changed text to *out. */
bool edits_apply(struct edits *edits, const struct json_text *text, struct buffer *out,
                 struct error *err);
/* Adds it as product_add_file does; or, if nothing has changed, the bytes that were parsed. */
bool product_add_edited(struct product *product, const char *name, struct bytes original,
                        const struct json_text *text, struct edits *edits, struct error *err);
void edits_free(struct edits *edits);

char *json_quote(const char *string); /* For the caller to free. */

#endif
