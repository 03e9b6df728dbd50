#include "http/cache.h"

#include <pthread.h>
#include <stdlib.h>

#include "base/map.h"

/* Far more than a team uses, so starting again when it is full is good enough. */
enum { MAX_CACHED = 128 };

struct cache {
    pthread_mutex_t lock;
    struct map *values;
};

struct cache *cache_new(void)
{
    struct cache *cache = xcalloc(1, sizeof *cache);
    pthread_mutex_init(&cache->lock, NULL);
    return cache;
}

void cache_free(struct cache *cache)
{
    release(cache->values);
    pthread_mutex_destroy(&cache->lock);
    free(cache);
}

void *cache_get(struct cache *cache, const char *key)
{
    pthread_mutex_lock(&cache->lock);
    void *value = retain(map_get(cache->values, key));
    pthread_mutex_unlock(&cache->lock);
    return value;
}

void cache_put(struct cache *cache, const char *key, const void *value)
{
    pthread_mutex_lock(&cache->lock);
    if (map_count(cache->values) >= MAX_CACHED)
        map_clear(&cache->values);
    map_set(&cache->values, key, value);
    pthread_mutex_unlock(&cache->lock);
}
