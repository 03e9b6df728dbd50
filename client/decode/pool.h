/* Memory for pixels. While pages are loading, the buffers that the game has finished with are used
 * again, since fresh ones take the system as long to fault in and clear as they take to fill.
 * Threads: any. */
#ifndef CLIENT_DECODE_POOL_H
#define CLIENT_DECODE_POOL_H
#include <stdbool.h>
#include <stddef.h>

#include "client/io/thread.h"

enum { POOL_SIZE = 4 };

struct pixel_buffer {
    void *bytes; /* free() takes it. */
    size_t capacity;
};

struct pixel_pool {
    struct lock lock;
    bool is_keeping;
    struct pixel_buffer buffers[POOL_SIZE];
};

void atlasd_pool_init(struct pixel_pool *pool);
void atlasd_pool_free(struct pixel_pool *pool);

/* While it is not keeping, which is how it starts, it holds no memory. */
void atlasd_pool_keep(struct pixel_pool *pool, bool is_keeping);

/* Without bytes for lack of memory. A NULL `pool` gives a new buffer of just that size. */
struct pixel_buffer atlasd_pool_take(struct pixel_pool *pool, size_t size);
void atlasd_pool_give(struct pixel_pool *pool,
                      struct pixel_buffer buffer); /* Keeps it or frees it. */

#endif
