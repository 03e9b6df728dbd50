/* The bytes of objects, which workers make when they are first asked for. It is only a cache: any
 * of it may go at any moment, and is then made again from the content that the asker brings.
 * Small objects are in memory, and large ones in the store. Any thread. */
#ifndef PUBLISH_BYTE_CACHE_H
#define PUBLISH_BYTE_CACHE_H
#include "base/wait.h"
#include "publish/content.h"

struct byte_cache *byte_cache_new(struct workers *workers, struct store *store);
void byte_cache_free(struct byte_cache *cache); /* After the workers have stopped. */
void byte_cache_set_budget(struct byte_cache *cache, size_t bytes); /* Of memory. */
/* Whether it has put any in the store since the last call. */
bool byte_cache_take_news(struct byte_cache *cache);

struct wanted {
    struct content content;
    /* Larger for a newer source of the same bytes, which an older one's failure does not bind. */
    uint64_t serial;
    bool is_current; /* A latest snapshot names it, so it is worth a place in the store. */
};

/* The caller's: a shared block to release, or else a descriptor to close. */
struct payload {
    struct buffer *bytes;
    int fd;
    int64_t size;
    /* The descriptor is of the user's own file, and good only while it has this stamp. */
    bool is_in_place;
    struct stamp stamp;
};

enum fetch_result {
    FETCH_READY,
    FETCH_PENDING, /* The waiter will be woken. */
    FETCH_UNKNOWN,
    FETCH_EXPIRED,
    FETCH_FAILED, /* *err says why. */
};
enum fetch_result byte_cache_fetch(struct byte_cache *cache, struct wanted wanted,
                                   struct waiter *waiter, struct payload *payload,
                                   struct error *err);

/* Fills the empty *out from the store, or else makes the bytes on this thread and stores them. */
bool byte_cache_obtain(struct byte_cache *cache, struct content content, struct buffer *out,
                       struct error *err);

/* Starts on the bytes before anyone asks, behind the work that is waiting. */
void byte_cache_prepare(struct byte_cache *cache, struct wanted wanted);

void byte_cache_forget(struct byte_cache *cache, struct digest id); /* Frees its memory early. */

#endif
