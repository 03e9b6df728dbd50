#include "base/buffer.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

bool buffer_reserve(struct buffer *buffer, size_t extra, struct error *err)
{
    if (extra <= buffer->capacity - buffer->size)
        return true;
    size_t capacity = buffer->size + (extra > buffer->size ? extra : buffer->size);
    uint8_t *data = capacity < extra ? NULL : realloc(buffer->data, capacity);
    if (!data)
        return error_set(err, ENOMEM, "cannot hold %zu more bytes", extra);
    buffer->data = data;
    buffer->capacity = capacity;
    return true;
}

bool buffer_append(struct buffer *buffer, const void *data, size_t size, struct error *err)
{
    if (!size)
        return true;
    if (!buffer_reserve(buffer, size, err))
        return false;
    memcpy(buffer->data + buffer->size, data, size);
    buffer->size += size;
    return true;
}

void buffer_free(struct buffer *buffer)
{
    free(buffer->data);
    *buffer = (struct buffer){ 0 };
}

static void clear_shared(void *block)
{
    buffer_free(block);
}

struct buffer *buffer_share(struct buffer *buffer)
{
    struct buffer *shared = shared_new(sizeof *shared, clear_shared);
    *shared = *buffer;
    *buffer = (struct buffer){ 0 };
    return shared;
}
