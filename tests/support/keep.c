#include "tests/support/keep.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

static struct kept {
    struct kept *next;
    void *block;
    json_t *json;
} * newest;

static void add(void *block, json_t *json)
{
    struct kept *kept = malloc(sizeof *kept);
    if (!kept || (!block && !json))
        abort();
    *kept = (struct kept){ newest, block, json };
    newest = kept;
}

void *keep(void *block)
{
    add(block, NULL);
    return block;
}

json_t *keep_json(json_t *json)
{
    add(NULL, json);
    return json;
}

void free_kept(void)
{
    while (newest) {
        struct kept *kept = newest;
        newest = kept->next;
        free(kept->block);
        json_decref(kept->json);
        free(kept);
    }
}

char *text_of(const char *format, ...)
{
    char *text;
    va_list args;
    va_start(args, format);
    int length = vasprintf(&text, format, args);
    va_end(args);
    return keep(length < 0 ? NULL : text);
}
