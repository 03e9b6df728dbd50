#include "client/session.h"

#include <stdlib.h>
#include <string.h>

#include "client/downloads.h"
#include "client/events.h"
#include "client/plan.h"
#include "client/reporter.h"
#include "client/routes.h"

enum {
    FIRST_RETRY_MS = 25,
    SLOWEST_RETRY_MS = 1000,
    STEADY_MS = 1000, /* A connection that worked for this long wipes out earlier failures. */
};

enum link { OFFLINE, JOINING, LIVE };

/* /v1/sync names a revision that may never touch our profile, so the manifest is asked which one to
 * wait for. */
enum sync_stage { SYNC_IDLE, SYNC_ASKING, SYNC_AWAITING_REVISION, SYNC_QUEUED };

struct session {
    pthread_t thread;
    struct registry *registry;
    struct mailbox *mailbox;
    struct transport *transport;
    char *profile; /* NULL until the source has matched the device. */
    struct text match_path, manifest_path, events_path;

    enum link link;
    struct request match, manifest, stream;
    struct event_parser parser;
    char revision[REVISION_SIZE]; /* The last that was planned. */
    struct downloads downloads;
    struct reporter reporter;

    bool troubled; /* Set in callbacks, which cannot cancel requests; `recover` does. */
    bool routine;  /* It is not worth reporting unless it recurs. */
    struct atlasd_error trouble, reported;
    int failures; /* In a row. */
    int64_t retry_at, steady_at;

    struct {
        uint64_t asked, serving, answered;
        enum sync_stage stage;
        struct request request;
        char revision[REVISION_SIZE];
    } sync;
};

static void fail(struct session *session, bool routine, const char *what, const char *why)
{
    if (session->troubled)
        return;
    session->troubled = true;
    session->routine = routine;
    atlasd_error_set(&session->trouble, "%s%s%s", what, why ? ": " : "", why ? why : "");
}

/* False if there is trouble, with this reply or from before. */
static bool accept_reply(struct session *session, const struct reply *reply)
{
    if (reply->trouble)
        fail(session, reply->expired, reply->trouble, NULL);
    return !session->troubled;
}

static void fetch(struct session *session, struct request *request, const char *path,
                  void (*finished)(void *, const struct reply *))
{
    request->path = path;
    request->limit = MAX_TEXT_BYTES;
    request->context = session;
    request->finished = finished;
    session->transport->start(session->transport, request);
}

static void download_failed(void *context, bool routine, const char *message)
{
    fail(context, routine, message, NULL);
}

static struct update *new_update(struct session *session)
{
    struct update *update = malloc(sizeof *update);
    if (update)
        *update = (struct update){ .weight = sizeof *update };
    else
        fail(session, false, OUT_OF_MEMORY, NULL);
    return update;
}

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

static void start_read(struct session *session, struct atlasd_file *file)
{
    bool needed = session->link == LIVE && !session->troubled && atlasd_plan_needs_read(file);
    struct update *update = needed ? new_update(session) : NULL;
    if (!update)
        return;
    update->is_load = true;
    launch(session, update, file->name, atlasd_plan_read(file, update));
}

static void start_loads(struct session *session)
{
    struct page *page;
    while (!session->troubled && atlasd_downloads_have_room(&session->downloads) &&
           (page = atlasd_plan_next_load(session->registry))) {
        struct update *update = new_update(session);
        if (update)
            launch(session, update, "cannot load", atlasd_plan_load(page, update));
    }
}

/* The JSON of a manifest or event, with its revision; or NULL, having failed. */
static json_t *parse(struct session *session, const char *source, const char *text, size_t size,
                     char revision[REVISION_SIZE])
{
    json_error_t error;
    json_t *json = json_loadb(text, size, 0, &error);
    if (atlasd_revision_read(json, "revision", revision))
        return json;
    fail(session, false, source, json ? "it has no valid revision" : error.text);
    json_decref(json);
    return NULL;
}

static void plan_from_text(struct session *session, const char *source, const char *text,
                           size_t size,
                           const char *(*plan)(struct session *, json_t *, struct update *))
{
    struct update *update = new_update(session);
    if (!update)
        return;
    update->heard_us = atlasd_now_us();
    json_t *json = parse(session, source, text, size, update->revision);
    if (json)
        launch(session, update, source, plan(session, json, update));
    else
        atlasd_update_free(update);
    json_decref(json);
}

static const char *plan_event(struct session *session, json_t *event, struct update *update)
{
    char previous[REVISION_SIZE];
    if (!atlasd_revision_read(event, "previous", previous) ||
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
    atomic_store(&session->mailbox->has_listener, true);
    const char *wrong = atlasd_events_feed(&session->parser, data, size, event_arrived, session);
    if (wrong)
        fail(session, false, wrong, NULL);
}

static void stream_ended(void *context, const struct reply *reply)
{
    fail(context, true, reply->trouble ? reply->trouble : "the daemon ended the event stream",
         NULL);
}

static const char *plan_manifest(struct session *session, json_t *manifest, struct update *update)
{
    return atlasd_plan_manifest(session->registry, manifest, update);
}

static void manifest_arrived(void *context, const struct reply *reply)
{
    struct session *session = context;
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
        start_read(session, file);
}

static void fetch_manifest(struct session *session)
{
    if (session->profile && atlasd_route_manifest(&session->manifest_path, session->profile))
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

static void sync_manifest_arrived(void *context, const struct reply *reply)
{
    struct session *session = context;
    if (!accept_reply(session, reply))
        return;
    json_decref(parse(session, "bad manifest", reply->body, reply->size, session->sync.revision));
    session->sync.stage = SYNC_AWAITING_REVISION;
}

static void sync_answered(void *context, const struct reply *reply)
{
    struct session *session = context;
    if (accept_reply(session, reply))
        fetch(session, &session->sync.request, session->manifest_path.data, sync_manifest_arrived);
}

static void advance_sync(struct session *session)
{
    if (session->sync.stage == SYNC_IDLE && session->sync.asked > session->sync.answered) {
        session->sync.stage = SYNC_ASKING;
        session->sync.serving = session->sync.asked;
        fetch(session, &session->sync.request, "/v1/sync", sync_answered);
    }
    if (session->sync.stage != SYNC_AWAITING_REVISION)
        return;
    enum revision_order order = atlasd_revision_order(session->revision, session->sync.revision);
    if (order == REVISION_OF_ANOTHER_RUN)
        fail(session, true, "the daemon has restarted", NULL);
    bool all_planned = order == REVISION_REACHED && !session->registry->planned.loads;
    struct update *update = all_planned ? new_update(session) : NULL;
    if (update) {
        update->answers = session->sync.serving;
        session->sync.stage = SYNC_QUEUED;
        atlasd_downloads_start(&session->downloads, update);
    }
}

static void deliver_finished(struct session *session)
{
    for (struct update *update; (update = atlasd_downloads_take(&session->downloads));) {
        if (update->change.caught_up) {
            session->steady_at = atlasd_deadline(STEADY_MS);
            session->reported.message[0] = '\0';
        }
        if (update->answers) {
            session->sync.answered = update->answers;
            session->sync.stage = SYNC_IDLE;
        }
        atlasd_plan_delivered(update);
        atlasd_mailbox_deliver(session->mailbox, update);
    }
}

static void disconnect(struct session *session)
{
    atlasd_downloads_abandon(&session->downloads);
    atlasd_events_reset(&session->parser);
    atlasd_reporter_reset(&session->reporter);
    atomic_store(&session->mailbox->has_listener, false);
    session->link = OFFLINE;
    session->sync.stage = SYNC_IDLE;
    session->steady_at = ATLASD_FOREVER;
}

static void report_trouble(struct session *session, bool end_sync)
{
    if (!end_sync && strcmp(session->trouble.message, session->reported.message) == 0)
        return;
    struct update *update = new_update(session);
    struct text message = { 0 };
    if (!update || !atlasd_text_add(&message, session->trouble.message)) {
        free(update);
        return;
    }
    update->trouble = message.data;
    if (end_sync)
        update->answers = session->sync.answered = session->sync.asked;
    session->reported = session->trouble;
    atlasd_mailbox_deliver(session->mailbox, update);
}

/* The first failure is tried again at once: most are an expired object or a restarted daemon. */
static void recover(struct session *session)
{
    if (atlasd_time_left(session->steady_at) == 0)
        session->failures = 0;
    disconnect(session);
    bool again = session->failures > 0;
    if (again || !session->routine)
        report_trouble(session, again && session->sync.asked > session->sync.answered);
    int delay = again ? FIRST_RETRY_MS << (session->failures - 1) : 0;
    if (delay < SLOWEST_RETRY_MS)
        session->failures++;
    session->retry_at = atlasd_deadline(delay < SLOWEST_RETRY_MS ? delay : SLOWEST_RETRY_MS);
    session->troubled = false;
}

static void obey(struct session *session, const struct orders *orders)
{
    if (orders->profile) {
        disconnect(session);
        free(session->profile);
        session->profile = orders->profile;
        session->troubled = false;
        session->failures = 0;
        session->retry_at = 0;
    }
    bool any = false;
    for (struct wish *wish; (wish = atlasd_mailbox_next_wish(session->mailbox)); any = true) {
        if (wish->file)
            start_read(session, wish->file);
        else
            atlasd_plan_note_wish(wish);
    }
    if (any)
        atlasd_downloads_drop_unwanted(&session->downloads);
    /* Someone is waiting, so there is no backing off, and old failures do not count against it. */
    if (orders->sync > session->sync.asked) {
        session->sync.asked = orders->sync;
        session->failures = 0;
        session->retry_at = 0;
    }
    if (orders->backed_up && session->link != OFFLINE)
        disconnect(session);
}

/* Does all that needs no waiting. Returns how long to wait for the network. */
static int advance(struct session *session, const struct orders *orders)
{
    /* Before anything else, since a patch that has just arrived is what everyone is waiting for. */
    deliver_finished(session);
    obey(session, orders);
    if (session->link == LIVE)
        start_loads(session);
    if (session->link == LIVE && !session->troubled)
        advance_sync(session);
    deliver_finished(session);
    if (session->troubled)
        recover(session);
    if (atomic_load(&session->mailbox->has_listener))
        atlasd_reporter_send(&session->reporter, session->transport, &orders->applied);
    if (session->link == LIVE && !session->downloads.pending.first)
        session->downloads.bad_rounds = 0;
    if (session->link != OFFLINE || orders->backed_up)
        return ATLASD_FOREVER;
    int delay = atlasd_time_left(session->retry_at);
    if (delay > 0)
        return delay;
    session->link = JOINING;
    if (session->profile)
        fetch_manifest(session);
    else
        fetch(session, &session->match, session->match_path.data, match_arrived);
    return session->troubled ? 0 : ATLASD_FOREVER;
}

static void *run(void *context)
{
    struct session *session = context;
    struct orders orders;
    while (!(orders = atlasd_mailbox_orders(session->mailbox)).closing)
        session->transport->run(session->transport, advance(session, &orders));
    free(orders.profile);
    disconnect(session);
    return NULL;
}

static void session_free(struct session *session)
{
    atlasd_decoder_free(&session->downloads.decoder);
    free(session->profile);
    atlasd_reporter_free(&session->reporter);
    atlasd_text_free(&session->match_path);
    atlasd_text_free(&session->manifest_path);
    atlasd_text_free(&session->events_path);
    free(session);
}

struct session *atlasd_session_start(struct registry *registry, struct mailbox *mailbox,
                                     const struct atlasd_options *options)
{
    const char *profile = options->profile;
    struct session *session = malloc(sizeof *session);
    if (!session)
        return NULL;
    *session = (struct session){ .registry = registry,
                                 .mailbox = mailbox,
                                 .transport = mailbox->transport,
                                 .profile = profile ? strdup(profile) : NULL,
                                 .downloads = { .transport = mailbox->transport,
                                                .troubled = download_failed,
                                                .context = session },
                                 .steady_at = ATLASD_FOREVER };
    atlasd_reporter_init(&session->reporter, options->name);
    bool ok = profile ? session->profile != NULL
                      : atlasd_route_match(&session->match_path, &options->device);
    if (ok && pthread_create(&session->thread, NULL, run, session) == 0)
        return session;
    session_free(session);
    return NULL;
}

void atlasd_session_stop(struct session *session)
{
    atlasd_mailbox_close(session->mailbox);
    pthread_join(session->thread, NULL);
    session_free(session);
}
