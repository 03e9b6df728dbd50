#include "http/cache.h"

#include <stdlib.h>
#include <string.h>

#include "base/map.h"
#include "os/lock.h"

enum { MAX_ENTRIES = 256, MAX_BYTES = 16 << 20 };

struct entry {
    void *value;
    size_t bytes;
    uint64_t used;
};

struct cache {
    struct lock lock;
    struct map *entries;
    size_t bytes;
    uint64_t uses;
};

static void entry_clear(void *block)
{
    release(((struct entry *)block)->value);
}

struct cache *cache_new(void)
{
    struct cache *cache = xcalloc(1, sizeof *cache);
    lock_init(&cache->lock, RANK_HTTP_CACHE);
    return cache;
}

void cache_free(struct cache *cache)
{
    release(cache->entries);
    lock_destroy(&cache->lock);
    free(cache);
}

void *cache_get(struct cache *cache, const char *key)
{
    lock_take(&cache->lock);
    struct entry *entry = map_get(cache->entries, key);
    if (entry)
        entry->used = ++cache->uses;
    void *value = entry ? retain(entry->value) : NULL;
    lock_drop(&cache->lock);
    return value;
}

static void forget(struct cache *cache, const char *key)
{
    const struct entry *entry = map_get(cache->entries, key);
    if (!entry)
        return;
    cache->bytes -= entry->bytes;
    map_remove(&cache->entries, key);
}

static void forget_least_used(struct cache *cache)
{
    const char *oldest = "";
    uint64_t oldest_use = UINT64_MAX;
    MAP_EACH (each, cache->entries) {
        const struct entry *entry = each->value;
        if (entry->used < oldest_use) {
            oldest = each->key;
            oldest_use = entry->used;
        }
    }
    char *key = xstrdup(oldest);
    forget(cache, key);
    free(key);
}

void cache_put(struct cache *cache, const char *key, const void *value, size_t bytes)
{
    struct entry *entry = shared_new(sizeof *entry, entry_clear);
    entry->value = retain(value);
    entry->bytes = bytes + strlen(key);

    lock_take(&cache->lock);
    forget(cache, key);
    /* The newest stays whatever its size: the largest manifest is the dearest to write again. */
    while (cache->entries &&
           (map_count(cache->entries) >= MAX_ENTRIES || cache->bytes + entry->bytes > MAX_BYTES))
        forget_least_used(cache);
    entry->used = ++cache->uses;
    cache->bytes += entry->bytes;
    map_give(&cache->entries, key, entry);
    lock_drop(&cache->lock);
}
