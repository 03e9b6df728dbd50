/* Runs of bytes: borrowed (struct bytes) or owned and growing (struct buffer). */
#ifndef BASE_BUFFER_H
#define BASE_BUFFER_H
#include <stddef.h>
#include <stdint.h>

#include "base/error.h"

struct bytes {
    const uint8_t *data;
    size_t size;
};

enum { DEFLATE_BEST_RATIO = 1032 }; /* The most that one deflated byte inflates to. */

/* All zero is an empty buffer. */
struct buffer {
    uint8_t *data;
    size_t size, capacity;
};

/* Makes room for `extra` bytes after the first `size`. */
bool buffer_reserve(struct buffer *buffer, size_t extra, struct error *err);
bool buffer_append(struct buffer *buffer, const void *data, size_t size, struct error *err);
void buffer_free(struct buffer *buffer); /* Leaves it empty. */

/* Moves the bytes into a shared block (base/memory.h), and leaves the buffer empty. */
struct buffer *buffer_share(struct buffer *buffer);

static inline struct bytes buffer_bytes(const struct buffer *buffer)
{
    return (struct bytes){ buffer->data, buffer->size };
}

/* The number in up to 8 bytes. */
static inline uint64_t little_endian(const uint8_t *bytes, size_t count)
{
    uint64_t number = 0;
    for (size_t i = 0; i < count; i++)
        number |= (uint64_t)bytes[i] << 8 * i;
    return number;
}

#endif
