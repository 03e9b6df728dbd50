#include "client/net/sync.h"

#include "client/net/replies.h"

static void sync_manifest_arrived(void *context, const struct reply *reply)
{
    struct session *session = context;
    if (!accept_reply(session, reply))
        return;
    if (!atlasd_revision_peek(reply->body, reply->size, session->sync.revision))
        json_decref(atlasd_session_parse(session, "bad manifest", reply->body, reply->size,
                                         session->sync.revision));
    session->sync.stage = SYNC_AWAITING_REVISION;
}

static void sync_answered(void *context, const struct reply *reply)
{
    struct session *session = context;
    if (!accept_reply(session, reply))
        return;
    json_t *answer = atlasd_json_parse(reply->body, reply->size, NULL);
    bool is_named = atlasd_revision_read(answer, "revision", session->sync.revision);
    json_decref(answer);
    if (is_named)
        session->sync.stage = SYNC_AWAITING_REVISION;
    else /* A built folder has its revision only in the manifest. */
        session_fetch(session, &session->sync.request, session->manifest_path.data,
                      sync_manifest_arrived);
}

void atlasd_session_advance_sync(struct session *session)
{
    if (session->sync.stage == SYNC_IDLE && session->sync.asked > session->sync.answered) {
        session->sync.stage = SYNC_ASKING;
        session->sync.serving = session->sync.asked;
        session_fetch(session, &session->sync.request, session->sync_path.data, sync_answered);
    }
    if (session->sync.stage != SYNC_AWAITING_REVISION)
        return;
    enum revision_order order = atlasd_revision_order(session->revision, session->sync.revision);
    if (order == REVISION_OF_ANOTHER_RUN)
        session_fail(session, true, "the daemon has restarted", NULL);
    bool all_planned = order == REVISION_REACHED && !session->registry->net.loads;
    struct update *update = all_planned ? new_update(session) : NULL;
    if (update) {
        update->answers = session->sync.serving;
        session->sync.stage = SYNC_QUEUED;
        atlasd_downloads_start(&session->downloads, update);
    }
}
