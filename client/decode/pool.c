#include "client/decode/pool.h"

#include <stdlib.h>

enum {
    LARGEST_ROUNDED = 64 << 20,
    MOST_EXCESS = 4, /* As a factor. Pages may pile up between polls, each in a buffer. */
};

void atlasd_pool_init(struct pixel_pool *pool)
{
    *pool = (struct pixel_pool){ 0 };
    atlasd_lock_init(&pool->lock);
}

void atlasd_pool_free(struct pixel_pool *pool)
{
    atlasd_pool_keep(pool, false);
    atlasd_lock_free(&pool->lock);
}

void atlasd_pool_keep(struct pixel_pool *pool, bool is_keeping)
{
    void *unwanted[POOL_SIZE] = { 0 };
    atlasd_lock(&pool->lock);
    pool->is_keeping = is_keeping;
    for (int i = 0; !is_keeping && i < POOL_SIZE; i++) {
        unwanted[i] = pool->buffers[i].bytes;
        pool->buffers[i] = (struct pixel_buffer){ 0 };
    }
    atlasd_unlock(&pool->lock);
    for (int i = 0; i < POOL_SIZE; i++)
        free(unwanted[i]);
}

static struct pixel_buffer take_closest(struct pixel_pool *pool, size_t size)
{
    struct pixel_buffer *best = NULL, taken = { 0 };
    atlasd_lock(&pool->lock);
    for (struct pixel_buffer *buffer = pool->buffers; buffer < pool->buffers + POOL_SIZE; buffer++)
        if (buffer->capacity >= size && buffer->capacity / MOST_EXCESS <= size &&
            (!best || buffer->capacity < best->capacity))
            best = buffer;
    if (best) {
        taken = *best;
        *best = (struct pixel_buffer){ 0 };
    }
    atlasd_unlock(&pool->lock);
    return taken;
}

struct pixel_buffer atlasd_pool_take(struct pixel_pool *pool, size_t size)
{
    struct pixel_buffer buffer = pool ? take_closest(pool, size) : (struct pixel_buffer){ 0 };
    if (buffer.bytes)
        return buffer;
    /* Pages differ a little in size, and room that is never touched costs nothing. */
    size_t capacity = pool && size <= LARGEST_ROUNDED ? 1 : size;
    while (capacity < size)
        capacity *= 2;
    return (struct pixel_buffer){ malloc(capacity), capacity };
}

void atlasd_pool_give(struct pixel_pool *pool, struct pixel_buffer buffer)
{
    atlasd_lock(&pool->lock);
    /* What is left over at the end is the smallest. */
    for (int i = 0; pool->is_keeping && buffer.bytes && i < POOL_SIZE; i++) {
        struct pixel_buffer kept = pool->buffers[i];
        if (kept.capacity < buffer.capacity) {
            pool->buffers[i] = buffer;
            buffer = kept;
        }
    }
    atlasd_unlock(&pool->lock);
    free(buffer.bytes);
}
