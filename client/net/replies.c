#include "client/net/replies.h"

#include <string.h>

#include "client/io/clock.h"
#include "client/io/routes.h"
#include "client/net/diff.h"
#include "client/net/diff_files.h"
#include "client/net/drafts.h"
#include "client/net/skeleton.h"
#include "client/net/wanted.h"

/* Takes an update that was made from `source`, with what was wrong with that. */
static void launch(struct session *session, struct update *update, const char *source,
                   const char *wrong)
{
    if (wrong) {
        session_fail(session, false, source, wrong);
        atlasd_update_free(update);
        return;
    }
    if (update->revision[0])
        memcpy(session->revision, update->revision, REVISION_SIZE);
    atlasd_downloads_start(&session->downloads, update);
}

void atlasd_session_start_read(struct session *session, struct atlasd_file *file)
{
    bool needed = session->state == LIVE && !session->troubled && atlasd_diff_needs_read(file);
    struct update *update = needed ? new_update(session) : NULL;
    if (!update)
        return;
    update->is_load = true;
    launch(session, update, file->name, atlasd_diff_read(file, update));
}

void atlasd_session_start_loads(struct session *session)
{
    struct page *page;
    while (!session->troubled && atlasd_downloads_have_room(&session->downloads) &&
           (page = atlasd_page_next_to_load(session->registry))) {
        struct update *update = new_update(session);
        if (update)
            launch(session, update, "cannot load", atlasd_diff_load(page, update));
    }
}

json_t *atlasd_session_parse(struct session *session, const char *source, const char *text,
                             size_t size, char revision[REVISION_SIZE])
{
    struct atlasd_error error = { "it has no valid revision" };
    json_t *json = atlasd_json_parse(text, size, &error);
    if (atlasd_revision_read(json, "revision", revision))
        return json;
    json_decref(json);
    session_fail(session, false, source, error.message);
    return NULL;
}

static const char *diff_event(struct session *session, json_t *event, struct update *update)
{
    char previous[REVISION_SIZE];
    if (!atlasd_revision_read(event, "previous", previous) ||
        atlasd_revision_order(session->revision, previous) != REVISION_REACHED ||
        atlasd_revision_order(session->revision, update->revision) != REVISION_AHEAD)
        return "it does not follow the one before";
    return atlasd_diff_event(session->registry, event, update);
}

/* `whole` is the manifest whose skeleton the text is, or NULL for an event. */
static void diff_text(struct session *session, const char *text, size_t size,
                      const struct reply *whole)
{
    const char *source = whole ? "bad manifest" : "bad event";
    struct update *update = new_update(session);
    if (!update)
        return;
    update->heard_us = atlasd_now_us();
    json_t *json = atlasd_session_parse(session, source, text, size, update->revision);
    if (json)
        launch(session, update, source,
               whole
                   ? atlasd_diff_manifest(session->registry, json, whole->body, whole->size, update)
                   : diff_event(session, json, update));
    else
        atlasd_update_free(update);
    json_decref(json);
}

static void event_arrived(void *context, const char *name, const char *data, size_t size)
{
    struct session *session = context;
    if (strcmp(name, "reset") == 0)
        session_fail(session, true, "the daemon cannot replay the changes since its manifest",
                     NULL);
    else if (strcmp(name, "change") == 0 && !session->troubled)
        diff_text(session, data, size, NULL);
}

static void events_received(void *context, const char *data, size_t size)
{
    struct session *session = context;
    session->reporter.is_listening = true;
    const char *wrong = atlasd_events_feed(&session->parser, data, size, event_arrived, session);
    if (wrong)
        session_fail(session, false, wrong, NULL);
}

static void events_ended(void *context, const struct reply *reply)
{
    if (reply->stalled)
        session_fail_for(context, reply, reply->trouble);
    else
        session_fail(context, true,
                     reply->trouble ? reply->trouble : "the daemon ended the event stream", NULL);
}

static void diff_manifest(struct session *session, const struct reply *reply)
{
    struct text skeleton = { 0 };
    if (atlasd_skeleton_write(&skeleton, reply->body, reply->size))
        diff_text(session, skeleton.data, skeleton.size, reply);
    else
        session_fail(session, false, OUT_OF_MEMORY, NULL);
    atlasd_text_free(&skeleton);
}

static void manifest_arrived(void *context, const struct reply *reply)
{
    struct session *session = context;
    session->downloads.is_offline = reply->stale != NULL;
    if (accept_reply(session, reply))
        diff_manifest(session, reply);
    if (!atlasd_route_events(&session->events_path, session->profile, session->revision,
                             session->reporter.id, session->reporter.name))
        session_fail(session, false, OUT_OF_MEMORY, NULL);
    if (session->troubled)
        return;
    atlasd_reply_keep(reply);
    if (reply->stale) /* The game gets the art, and the news that it is out of touch. */
        session->downloads.pending.last->trouble = strdup(reply->stale);
    session->state = LIVE;
    session->stream.received = events_received;
    session_fetch(session, &session->stream, session->events_path.data, events_ended);
    struct atlasd_file *file;
    for (size_t i = 0; (file = atlasd_registry_file_at(session->registry, i)); i++)
        atlasd_session_start_read(session, file);
}

static void fetch_manifest(struct session *session)
{
    atlasd_drafts_begin(session);
    if (session->profile && atlasd_route_manifest(&session->manifest_path, session->profile) &&
        atlasd_route_sync(&session->sync_path, session->profile))
        session_fetch(session, &session->manifest, session->manifest_path.data, manifest_arrived);
    else
        session_fail(session, false, OUT_OF_MEMORY, NULL);
}

static void match_arrived(void *context, const struct reply *reply)
{
    struct session *session = context;
    if (!accept_reply(session, reply))
        return;
    json_t *json = atlasd_json_parse(reply->body, reply->size, NULL);
    const char *profile = atlasd_json_text(json, "profile");
    if (profile) {
        atlasd_reply_keep(reply);
        session->profile = strdup(profile);
        fetch_manifest(session);
    } else {
        session_fail(session, false, "the source named no profile for this device", NULL);
    }
    json_decref(json);
}

void atlasd_session_join(struct session *session)
{
    if (session->profile)
        fetch_manifest(session);
    else
        session_fetch(session, &session->match, session->match_path.data, match_arrived);
}
