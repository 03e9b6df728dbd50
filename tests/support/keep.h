/* Results that the support code frees, so that a test need not. One thread. */
#ifndef SUPPORT_KEEP_H
#define SUPPORT_KEEP_H
#include <jansson.h>

/* Each takes over its argument, which must not be NULL, and gives it back. */
void *keep(void *block);
json_t *keep_json(json_t *json);

/* Frees all that is kept. Only a test that loops over large results has to call it. */
void free_kept(void);

/* A kept, formatted text. */
char *text_of(const char *format, ...) __attribute__((format(printf, 1, 2)));

#endif
