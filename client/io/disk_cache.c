#include "client/io/disk_cache.h"

#include <stdlib.h>
#include <string.h>

#include "client/io/cache_folder.h"
#include "client/io/clock.h"
#include "client/io/relay.h"
#include "client/io/routes.h"

#ifndef ATLASD_NO_NETWORK
enum { PATIENCE_MS = 250, PROBE_MS = 500 };

struct disk_cache {
    struct relay relay;
    struct cache_folder folder;
    struct text key; /* The source's URL, and then the route in hand. */
    size_t url_length;
    bool is_heard_from;
    bool wants_latest;        /* A sync was asked for, so slowness is no reason to stand in. */
    struct text stood_in_for; /* The route of a manifest. */
};

/* NULL for lack of memory. */
static const char *key_of(struct disk_cache *cache, const char *path)
{
    if (atlasd_route_kind(path) == ROUTE_OBJECT)
        return path;
    cache->key.size = cache->url_length;
    return atlasd_text_add(&cache->key, path) ? cache->key.data : NULL;
}

static bool answer_from_disk(struct disk_cache *cache, struct request *request, const char *stale)
{
    struct reply reply;
    const char *key = key_of(cache, request->path);
    void *block = key ? atlasd_cache_folder_get(&cache->folder, key, request->limit, &reply) : NULL;
    if (!block)
        return false;
    if (atlasd_route_kind(request->path) == ROUTE_MANIFEST) {
        atlasd_text_clear(&cache->stood_in_for);
        atlasd_text_add(&cache->stood_in_for, request->path);
    }
    reply.stale = stale;
    request->finished(request->context, &reply);
    free(block);
    return true;
}

static void keep_on_disk(const struct reply *reply)
{
    struct disk_cache *cache = reply->cache;
    const char *key = key_of(cache, reply->path);
    if (key)
        atlasd_cache_folder_put(&cache->folder, key, reply->body, reply->size);
}

static void source_answered(void *context, const struct reply *reply)
{
    struct subrequest *subrequest = context;
    struct disk_cache *cache = (struct disk_cache *)subrequest->relay;
    enum route_kind kind = atlasd_route_kind(subrequest->path.data);
    if (kind != ROUTE_OBJECT && reply->unreachable && !cache->is_heard_from &&
        answer_from_disk(cache, subrequest->above, reply->trouble)) {
        atlasd_subrequest_drop(subrequest);
        return;
    }
    cache->is_heard_from |= kind == ROUTE_MANIFEST && !reply->unreachable;
    struct reply keepable = *reply;
    keepable.keep = keep_on_disk;
    keepable.cache = cache;
    keepable.path = subrequest->path.data;
    atlasd_subrequest_finish(subrequest, &keepable);
}

static void lose_patience(struct subrequest *subrequest)
{
    struct relay *relay = subrequest->relay;
    if (!answer_from_disk((struct disk_cache *)relay, subrequest->above,
                          "the source has not answered yet, so the art is from the cache"))
        return;
    relay->below->cancel(relay->below, &subrequest->request);
    atlasd_subrequest_drop(subrequest);
}

static void probe_again(struct subrequest *subrequest)
{
    subrequest->relay->below->start(subrequest->relay->below, &subrequest->request);
}

/* The events that follow a kept manifest are silence, which ends when the source can be reached. */
static void probed(void *context, const struct reply *reply)
{
    struct subrequest *subrequest = context;
    if (reply->unreachable) {
        subrequest->relay->alarm =
            (struct alarm){ subrequest, atlasd_deadline(PROBE_MS), probe_again };
        return;
    }
    ((struct disk_cache *)subrequest->relay)->is_heard_from = true;
    atlasd_subrequest_finish(subrequest,
                             &(struct reply){ .trouble = "catching up with the source" });
}

static void disk_cache_serve(struct relay *relay, struct request *request)
{
    struct disk_cache *cache = (struct disk_cache *)relay;
    enum route_kind kind = atlasd_route_kind(request->path);
    cache->wants_latest |= kind == ROUTE_SYNC;
    if (kind == ROUTE_EVENTS && !cache->is_heard_from && cache->stood_in_for.size) {
        atlasd_subrequest_start(relay, request, cache->stood_in_for.data, MAX_TEXT_BYTES, probed);
    } else if (kind == ROUTE_EVENTS || kind == ROUTE_SYNC || kind == ROUTE_REPORT ||
               kind == ROUTE_DRAFT) {
        atlasd_subrequest_start(relay, request, request->path, request->limit,
                                atlasd_subrequest_finish);
    } else if (kind != ROUTE_OBJECT || !answer_from_disk(cache, request, NULL)) {
        struct subrequest *subrequest =
            atlasd_subrequest_start(relay, request, request->path, request->limit, source_answered);
        if (kind != ROUTE_OBJECT && !cache->is_heard_from && !cache->wants_latest)
            relay->alarm =
                (struct alarm){ subrequest, atlasd_deadline(PATIENCE_MS), lose_patience };
    }
}

static void disk_cache_release(struct relay *relay)
{
    struct disk_cache *cache = (struct disk_cache *)relay;
    atlasd_text_free(&cache->folder.path);
    atlasd_text_free(&cache->key);
    atlasd_text_free(&cache->stood_in_for);
    free(cache);
}

struct transport *atlasd_disk_cache_open(struct transport *source, const char *url,
                                         const struct atlasd_options *options)
{
    struct disk_cache *cache = calloc(1, sizeof *cache);
    if (!cache) {
        source->close(source);
        return NULL;
    }
    cache->relay =
        (struct relay){ .below = source, .serve = disk_cache_serve, .release = disk_cache_release };
    atlasd_relay_init(&cache->relay);
    cache->folder.limit = options->cache_limit ? options->cache_limit : ATLASD_DEFAULT_CACHE_LIMIT;
    /* Without any password or token, which must not reach the disk. */
    const char *at = strrchr(url, '@');
    url = at ? at : url;
    bool ok = atlasd_text_append(&cache->key, url, strcspn(url, "?")) &&
              atlasd_text_add(&cache->folder.path, options->cache_folder);
    cache->url_length = cache->key.size;
    if (ok)
        return &cache->relay.transport;
    cache->relay.transport.close(&cache->relay.transport);
    return NULL;
}
#endif
