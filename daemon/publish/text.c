#include "publish/text.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "base/memory.h"

void text_add_bytes(struct buffer *text, const void *data, size_t size)
{
    struct error err;
    if (!buffer_append(text, data, size, &err))
        out_of_memory();
}

void text_add(struct buffer *text, const char *string)
{
    text_add_bytes(text, string, strlen(string));
}

void text_add_char(struct buffer *text, char c)
{
    text_add_bytes(text, &c, 1);
}

void text_add_format(struct buffer *text, const char *format, ...)
{
    for (size_t needed = 256;;) {
        struct error err;
        if (!buffer_reserve(text, needed, &err))
            out_of_memory();
        va_list args;
        va_start(args, format);
        size_t length = vsnprintf((char *)text->data + text->size, needed, format, args);
        va_end(args);
        if (length < needed) {
            text->size += length;
            return;
        }
        needed = length + 1;
    }
}

void text_add_each(struct buffer *text, const char *const *pieces)
{
    for (; *pieces; pieces++)
        text_add(text, *pieces);
}

static int emit(const char *data, size_t size, void *text)
{
    text_add_bytes(text, data, size);
    return 0;
}

void text_add_json(struct buffer *text, json_t *json)
{
    if (json_dump_callback(json ? json : json_null(), emit, text, WIRE_JSON_FLAGS) < 0)
        out_of_memory();
    json_decref(json);
}

void text_add_key(struct buffer *text, const char *key)
{
    if (text->size && text->data[text->size - 1] != '{')
        text_add_bytes(text, ",", 1);
    size_t plain = 0;
    while ((unsigned char)key[plain] >= ' ' && key[plain] != '"' && key[plain] != '\\')
        plain++;
    if (key[plain]) {
        text_add_json(text, json_string(key));
        text_add_bytes(text, ":", 1);
    } else {
        text_add_bytes(text, "\"", 1);
        text_add_bytes(text, key, plain);
        text_add_bytes(text, "\":", 2);
    }
}

void text_add_member(struct buffer *text, const char *key, json_t *json)
{
    text_add_key(text, key);
    text_add_json(text, json);
}

void text_open_member(struct buffer *text, const char *key)
{
    text_add_key(text, key);
    text_add_bytes(text, "{", 1);
}

void text_add_frame(struct buffer *text, const struct wire_frame *frame)
{
    if (!atlasd_wire_frame_print(frame, emit, text))
        out_of_memory();
}
