#include "publish/text.h"

#include <string.h>

#include "base/memory.h"

void text_add_bytes(struct buffer *text, const void *data, size_t size)
{
    struct error err;
    if (!buffer_append(text, data, size, &err))
        out_of_memory();
}

void text_add_each(struct buffer *text, const char *const *pieces)
{
    for (; *pieces; pieces++)
        text_add_bytes(text, *pieces, strlen(*pieces));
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
