#include "client/io/text.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { KEPT_CAPACITY = 1 << 20 };

void atlasd_error_set(struct atlasd_error *error, const char *format, ...)
{
    if (!error)
        return;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
}

bool atlasd_text_append(struct text *text, const char *data, size_t size)
{
    if (size >= SIZE_MAX / 2 - text->size)
        return false;
    if (text->size + size >= text->capacity) {
        size_t capacity = 2 * (text->size + size) + 1;
        char *grown = realloc(text->data, capacity);
        if (!grown)
            return false;
        text->data = grown;
        text->capacity = capacity;
    }
    memcpy(text->data + text->size, data, size);
    text->size += size;
    text->data[text->size] = '\0';
    return true;
}

bool atlasd_text_add(struct text *text, const char *string)
{
    return atlasd_text_append(text, string, strlen(string));
}

void atlasd_text_clear(struct text *text)
{
    if (text->capacity > KEPT_CAPACITY)
        atlasd_text_free(text);
    text->size = 0;
    if (text->data)
        text->data[0] = '\0';
}

void atlasd_text_free(struct text *text)
{
    free(text->data);
    *text = (struct text){ 0 };
}
