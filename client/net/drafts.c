#include "client/net/drafts.h"

#include <limits.h>
#include <string.h>

#include "client/io/clock.h"
#include "client/io/routes.h"
#include "client/net/diff.h"

enum {
    DRAFT_AFTER_MS = 25, /* A manifest that is built has come by then. */
    LONGEST_DRAFT_PATH = 2000,
};

void atlasd_drafts_begin(struct session *session)
{
    session->draft.due_at = session->revision[0] ? ATLASD_FOREVER : atlasd_deadline(DRAFT_AFTER_MS);
    atlasd_text_clear(&session->draft.path);
    struct atlasd_atlas *atlas;
    for (size_t i = 0; (atlas = atlasd_registry_at(session->registry, i)); i++)
        atlas->net.is_drafted = false;
}

/* Any other answer means that the manifest is on its way, or that the source has no drafts. */
static void draft_arrived(void *context, const struct reply *reply)
{
    struct session *session = context;
    bool is_of_use = !reply->trouble && session->state == JOINING && !session->troubled;
    json_t *json = is_of_use ? atlasd_json_parse(reply->body, reply->size, NULL) : NULL;
    struct update *update =
        json_object_size(json_object_get(json, "atlases")) ? new_update(session) : NULL;
    const char *wrong = update ? atlasd_diff_draft(session->registry, json, update) : NULL;
    json_decref(json);
    if (wrong) {
        session_fail(session, false, "bad draft", wrong);
        atlasd_update_free(update);
    } else if (update) {
        session->draft.has_come = true;
        atlasd_downloads_start(&session->downloads, update);
    } else {
        session->draft.due_at = ATLASD_FOREVER;
    }
}

/* Of those that the game lacks, it names the most urgent. Empty if there are none. */
static bool write_draft_path(const struct session *session, struct text *path)
{
    int highest = INT_MIN;
    bool ok = true;
    struct atlasd_atlas *atlas;
    for (size_t i = 0; ok && (atlas = atlasd_registry_at(session->registry, i)); i++) {
        int priority = atomic_load(&atlas->wish.priority);
        if (!atlas->net.wanted || atlas->net.is_drafted || priority < highest)
            continue;
        if (!path->size || priority > highest)
            ok = atlasd_route_draft(path, session->profile) &&
                 atlasd_route_add_part(path, atlas->name);
        else if (path->size < LONGEST_DRAFT_PATH)
            ok = atlasd_text_add(path, ",") && atlasd_route_add_part(path, atlas->name);
        highest = priority;
    }
    return ok;
}

int atlasd_drafts_tend(struct session *session)
{
    struct text path = { 0 }, *asked = &session->draft.path;
    /* A sync waits for everything, so a draft would only delay it. */
    bool may_ask = session->state == JOINING && !session->troubled &&
                   session->sync.asked <= session->sync.answered;
    int left = may_ask ? atlasd_time_left(session->draft.due_at) : ATLASD_FOREVER;
    if (left == 0 && !write_draft_path(session, &path))
        atlasd_text_clear(&path);
    if (path.size != asked->size || (path.size && strcmp(path.data, asked->data) != 0)) {
        struct request *request = &session->draft.request;
        session->transport->cancel(session->transport, request);
        struct text old = *asked;
        *asked = path;
        path = old;
        *request = (struct request){ .path = asked->data,
                                     .limit = MAX_TEXT_BYTES,
                                     .context = session,
                                     .finished = draft_arrived };
        if (asked->size)
            session->transport->start(session->transport, request);
    }
    atlasd_text_free(&path);
    return left == 0 ? ATLASD_FOREVER : left;
}
