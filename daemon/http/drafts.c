#include "http/drafts.h"

#include "http/reply.h"
#include "publish/manifest.h"

static void wish(const struct request *request, const struct map *atlases)
{
    if (channel_wish(request->channel, atlases))
        workers_wake_owner(engine_workers(request->server->engine));
}

struct snapshot *request_draft(struct request *request, const struct map *atlases)
{
    wish(request, atlases);
    struct snapshot *draft = channel_draft(request->channel);
    MAP_EACH (entry, draft ? atlases : NULL)
        if (map_find(draft->atlases, entry->key))
            return draft;
    release(draft);
    return NULL;
}

static enum outcome reply_names(struct request *request)
{
    struct map *names = channel_names(request->channel);
    if (!names) {
        map_set(&names, WISH_FOR_NAMES, NULL);
        wish(request, names);
        release(names);
        return OUTCOME_WAITING;
    }
    json_t *list = json_array();
    MAP_EACH (entry, names)
        json_array_append_new(list, json_string(entry->key));
    release(names);
    return reply_json(request, json_pack("{so}", "coming", list));
}

enum outcome route_draft(struct request *request, const char *rest)
{
    (void)rest;
    if (request->snapshot)
        return reply_with(request, MHD_HTTP_NO_CONTENT, "text/plain", response_empty());
    struct map *atlases = request_atlases(request);
    if (!atlases)
        return reply_names(request);
    struct snapshot *draft = request_draft(request, atlases);
    enum outcome outcome = draft ? OUTCOME_SLOW : OUTCOME_WAITING;
    if (draft && request->is_aside) {
        struct buffer text = manifest_draft(draft, atlases);
        outcome = reply_json_text(request, &text);
    }
    release(draft);
    release(atlases);
    return outcome;
}
