#include "http/manifests.h"

#include <stdlib.h>

#include "http/reply.h"
#include "project/names.h"
#include "publish/manifest.h"

static enum outcome reply_manifest(struct request *request, const struct map *only)
{
    struct cache *cache = request->server->cache;
    const struct snapshot *snapshot = request->snapshot;
    char *own_key = only ? xformat("%s" KEY_JOIN "%s", snapshot->profile.name,
                                   request->headers.atlases_argument)
                         : NULL;
    const char *key = own_key ? own_key : snapshot->profile.name;
    struct manifest *manifest = cache_get(cache, key);
    bool is_current = manifest && manifest->revision == snapshot_revision(snapshot, only);
    if (!is_current && request->is_aside) {
        struct manifest *earlier = manifest;
        manifest = manifest_live(snapshot, only, earlier);
        cache_put(cache, key, manifest, manifest->text->size);
        release(earlier);
    }
    enum outcome outcome = is_current || request->is_aside
                               ? reply(request, text_representation(retain(manifest->text),
                                                                    JSON_TYPE, manifest->digest))
                               : OUTCOME_SLOW;
    release(manifest);
    free(own_key);
    return outcome;
}

enum outcome reply_no_such_atlas(struct request *request, const char *name)
{
    if (!request->is_aside)
        return OUTCOME_SLOW;
    return reply_error(request, MHD_HTTP_NOT_FOUND, "unknown_atlas", "there is no atlas \"%s\"%s",
                       name, nearest_key(request->snapshot->atlases, name).text);
}

enum outcome route_manifest(struct request *request, const char *rest)
{
    (void)rest;
    struct map *only = request_atlases(request);
    const char *unknown = NULL;
    MAP_EACH (entry, only)
        if (!map_find(request->snapshot->atlases, entry->key))
            unknown = entry->key;
    enum outcome outcome =
        unknown ? reply_no_such_atlas(request, unknown) : reply_manifest(request, only);
    release(only);
    return outcome;
}
