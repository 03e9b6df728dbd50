/* Reading a JSON file that a person wrote, so that each complaint has its line.
 * jansson keeps no positions, but it keeps the order of keys: a reader that visits them in that
 * order is followed through the text. */
#ifndef PROJECT_DOCUMENT_H
#define PROJECT_DOCUMENT_H
#include <jansson.h>

#include "base/buffer.h"

struct document {
    json_t *root; /* The caller's to drop. */
    const char *at, *end;
    int line;        /* Of the key being read. */
    const char *key; /* That key. */
    struct error *err;
    int misses; /* Keys whose line was not found. */
};

/* The text is borrowed. Its top must be an object. */
bool document_open(struct document *document, struct bytes text, struct error *err);

struct field {
    const char *key;
    bool (*read)(struct document *document, json_t *value, void *target);
    size_t offset; /* Of the target, in the struct being filled. */
};

/* Reads each member by its field; the list ends with a NULL key. Other members are errors. */
bool document_read_object(struct document *document, json_t *object, const struct field *fields,
                          void *filled);

/* Moves on to a key. For objects whose keys are the user's own. */
void document_enter(struct document *document, const char *key);

/* Says that the key's value must be something else, such as "a number", and gives false. */
bool document_expected(struct document *document, const char *what);

/* False for a text such as "art\tiles", where JSON reads a tab that nobody meant. */
bool document_check_escapes(struct document *document, const json_t *value);

/* A value as resize.data would have it: yes or no, 0.25, 1,2,3. For the caller to free; NULL for
 * an object or null. */
char *document_spell(const json_t *value);

struct texts {
    char **items;
    size_t count;
};
void texts_free(struct texts *texts);

/* Field readers, for a bool, an owned char * and a struct texts (one text counts as a list). */
bool document_read_switch(struct document *document, json_t *value, void *target);
bool document_read_text(struct document *document, json_t *value, void *target);
bool document_read_texts(struct document *document, json_t *value, void *target);

#endif
