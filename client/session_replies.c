/* From the source's answers and events, and the game's wishes, to planned updates. */
#include <string.h>

#include "client/plan.h"
#include "client/routes.h"
#include "client/session_state.h"

/* Takes an update that was planned from `source`, with the planner's verdict. */
static void launch(struct session *session, struct update *update, const char *source,
                   const char *wrong)
{
    if (wrong) {
        fail(session, false, source, wrong);
        atlasd_update_free(update);
        return;
    }
    if (update->revision[0])
        memcpy(session->revision, update->revision, REVISION_SIZE);
    atlasd_downloads_start(&session->downloads, update);
}

void atlasd_session_start_read(struct session *session, struct atlasd_file *file)
{
    bool needed = session->link == LIVE && !session->troubled && atlasd_plan_needs_read(file);
    struct update *update = needed ? new_update(session) : NULL;
    if (!update)
        return;
    update->is_load = true;
    launch(session, update, file->name, atlasd_plan_read(file, update));
}

void atlasd_session_start_loads(struct session *session)
{
    struct page *page;
    while (!session->troubled && atlasd_downloads_have_room(&session->downloads) &&
           (page = atlasd_plan_next_load(session->registry))) {
        struct update *update = new_update(session);
        if (update)
            launch(session, update, "cannot load", atlasd_plan_load(page, update));
    }
}

bool atlasd_session_parse(struct session *session, const char *source, const char *text,
                          size_t size, struct document *document, char revision[REVISION_SIZE])
{
    struct atlasd_error error = { "it has no valid revision" };
    *document = atlasd_document_parse(text, size, &error);
    if (atlasd_revision_read(document->json, "revision", revision))
        return true;
    fail(session, false, source, error.message);
    return false;
}

static void
plan_from_text(struct session *session, const char *source, const char *text, size_t size,
               const char *(*plan)(struct session *, const struct document *, struct update *))
{
    struct update *update = new_update(session);
    if (!update)
        return;
    update->heard_us = atlasd_now_us();
    struct document document;
    if (atlasd_session_parse(session, source, text, size, &document, update->revision))
        launch(session, update, source, plan(session, &document, update));
    else
        atlasd_update_free(update);
    atlasd_document_free(&document);
}

static const char *plan_event(struct session *session, const struct document *event,
                              struct update *update)
{
    char previous[REVISION_SIZE];
    if (!atlasd_revision_read(event->json, "previous", previous) ||
        atlasd_revision_order(session->revision, previous) != REVISION_REACHED ||
        atlasd_revision_order(session->revision, update->revision) != REVISION_AHEAD)
        return "it does not follow the one before";
    return atlasd_plan_event(session->registry, event, update);
}

static void event_arrived(void *context, const char *name, const char *data, size_t size)
{
    struct session *session = context;
    if (strcmp(name, "reset") == 0)
        fail(session, true, "the daemon cannot replay the changes since its manifest", NULL);
    else if (strcmp(name, "change") == 0 && !session->troubled)
        plan_from_text(session, "bad event", data, size, plan_event);
}

static void stream_received(void *context, const char *data, size_t size)
{
    struct session *session = context;
    session->reporter.is_listening = true;
    const char *wrong = atlasd_events_feed(&session->parser, data, size, event_arrived, session);
    if (wrong)
        fail(session, false, wrong, NULL);
}

static void stream_ended(void *context, const struct reply *reply)
{
    if (reply->stalled)
        fail_for(context, reply, reply->trouble);
    else
        fail(context, true, reply->trouble ? reply->trouble : "the daemon ended the event stream",
             NULL);
}

static const char *plan_manifest(struct session *session, const struct document *manifest,
                                 struct update *update)
{
    return atlasd_plan_manifest(session->registry, manifest, update);
}

static void manifest_arrived(void *context, const struct reply *reply)
{
    struct session *session = context;
    session->downloads.is_offline = reply->stale != NULL;
    if (accept_reply(session, reply))
        plan_from_text(session, "bad manifest", reply->body, reply->size, plan_manifest);
    if (!atlasd_route_events(&session->events_path, session->profile, session->revision,
                             session->reporter.id, session->reporter.name))
        fail(session, false, OUT_OF_MEMORY, NULL);
    if (session->troubled)
        return;
    atlasd_reply_keep(reply);
    if (reply->stale) /* The game gets the art, and the news that it is out of touch. */
        session->downloads.pending.last->trouble = strdup(reply->stale);
    session->link = LIVE;
    session->stream.received = stream_received;
    fetch(session, &session->stream, session->events_path.data, stream_ended);
    struct atlasd_file *file;
    for (size_t i = 0; (file = atlasd_registry_file_at(session->registry, i)); i++)
        atlasd_session_start_read(session, file);
}

static void fetch_manifest(struct session *session)
{
    if (session->profile && atlasd_route_manifest(&session->manifest_path, session->profile) &&
        atlasd_route_sync(&session->sync_path, session->profile))
        fetch(session, &session->manifest, session->manifest_path.data, manifest_arrived);
    else
        fail(session, false, OUT_OF_MEMORY, NULL);
}

static void match_arrived(void *context, const struct reply *reply)
{
    struct session *session = context;
    if (!accept_reply(session, reply))
        return;
    json_t *json = json_loadb(reply->body, reply->size, 0, NULL);
    const char *profile = json_string_value(json_object_get(json, "profile"));
    if (profile) {
        atlasd_reply_keep(reply);
        session->profile = strdup(profile);
        fetch_manifest(session);
    } else {
        fail(session, false, "the source named no profile for this device", NULL);
    }
    json_decref(json);
}

void atlasd_session_join(struct session *session)
{
    if (session->profile)
        fetch_manifest(session);
    else
        fetch(session, &session->match, session->match_path.data, match_arrived);
}
