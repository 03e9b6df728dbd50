#include "client/net/session.h"

#include <stdlib.h>
#include <string.h>

#include "client/io/clock.h"
#include "client/io/routes.h"
#include "client/net/diff.h"
#include "client/net/drafts.h"
#include "client/net/hold_back.h"
#include "client/net/replies.h"
#include "client/net/sync.h"
#include "client/net/wanted.h"

enum {
    FIRST_RETRY_MS = 25,
    SLOWEST_RETRY_MS = 1000,
    STEADY_MS = 1000, /* A connection that worked for this long wipes out earlier failures. */
    FIRST_REJOIN_MS = 1000,
    MAX_REJOIN_DOUBLINGS = 2,
    STEP_MS = 4, /* A quarter of a frame. */
};

static void download_failed(void *context, const struct reply *reply, const char *message)
{
    session_fail_for(context, reply, message);
}

/* Nothing that the game wants is on its way, or waits to be. */
static bool is_idle(const struct session *session)
{
    return session->state == LIVE && !session->downloads.pending.first &&
           !session->registry->net.loads;
}

/* A failed download stays the game's trouble, across connections, until nothing is lacking. */
static void tell_of_setback(struct session *session, struct update *update)
{
    struct downloads *downloads = &session->downloads;
    if (!downloads->setback.message[0] || downloads->is_offline)
        return;
    if (!downloads->has_given_up && (update->answers || is_idle(session))) {
        downloads->setback.message[0] = session->reported.message[0] = '\0';
        update->ends_trouble = true;
    } else if (update->answers || !session->reported.message[0]) {
        update->trouble = strdup(downloads->setback.message);
        session->reported = downloads->setback;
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
        if (update->revision[0])
            atlasd_reporter_expect(&session->reporter, session->mailbox);
        atlasd_hold_back(session->registry, update);
        tell_of_setback(session, update);
        atlasd_diff_delivered(session->registry, update);
        atlasd_mailbox_deliver(session->mailbox, update);
    }
}

static void disconnect(struct session *session)
{
    atlasd_downloads_abandon(&session->downloads);
    atlasd_events_reset(&session->parser);
    atlasd_reporter_reset(&session->reporter);
    session->state = OFFLINE;
    session->sync.stage = SYNC_IDLE;
    session->steady_at = session->rejoin_at = session->draft.due_at = ATLASD_FOREVER;
    session->draft.has_come = false;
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
        report_trouble(session,
                       again && !session->stalled && session->sync.asked > session->sync.answered);
    int delay = again ? FIRST_RETRY_MS << (session->failures - 1) : 0;
    if (delay < SLOWEST_RETRY_MS)
        session->failures++;
    session->retry_at = atlasd_deadline(delay < SLOWEST_RETRY_MS ? delay : SLOWEST_RETRY_MS);
    session->troubled = session->stalled = false;
}

/* Only a manifest can bring what was given up, so that takes a new connection. It waits for other
 * downloads, which it would break off. Returns how long to wait. */
static int rejoin_when_due(struct session *session)
{
    if (session->downloads.is_offline || session->sync.stage != SYNC_IDLE)
        return ATLASD_FOREVER;
    if (session->rejoin_at == ATLASD_FOREVER)
        session->rejoin_at = atlasd_deadline(FIRST_REJOIN_MS << session->rejoins);
    int left = atlasd_time_left(session->rejoin_at);
    if (left == 0) {
        session->rejoins += session->rejoins < MAX_REJOIN_DOUBLINGS;
        disconnect(session);
    }
    return left;
}

/* Returns how long to wait. */
static int tend_setback(struct session *session)
{
    struct downloads *downloads = &session->downloads;
    if (session->state != LIVE)
        return ATLASD_FOREVER;
    bool is_whole = is_idle(session) && !downloads->has_given_up;
    if (is_whole)
        downloads->bad_rounds = downloads->stalls = session->rejoins = 0;
    bool has_news = downloads->setback.message[0] && !downloads->is_offline &&
                    (is_whole || !session->reported.message[0]);
    struct update *update = has_news ? new_update(session) : NULL;
    if (update) {
        tell_of_setback(session, update);
        atlasd_mailbox_deliver(session->mailbox, update);
    }
    return is_idle(session) && !is_whole ? rejoin_when_due(session)
                                         : atlasd_downloads_retry(downloads);
}

static void obey(struct session *session, const struct orders *orders)
{
    if (orders->profile) {
        disconnect(session);
        free(session->profile);
        session->profile = orders->profile;
        session->troubled = session->stalled = false;
        session->failures = 0;
        session->retry_at = 0;
    }
    bool any = false;
    for (struct wish *wish; (wish = atlasd_mailbox_next_wish(session->mailbox)); any = true) {
        if (wish->file)
            atlasd_session_start_read(session, wish->file);
        else
            atlasd_wish_note(wish);
    }
    if (any)
        atlasd_downloads_drop_unwanted(&session->downloads);
    /* Someone is waiting, so there is no backing off, and old failures do not count against it. */
    if (orders->sync > session->sync.asked) {
        if (session->downloads.has_given_up && !session->downloads.is_offline)
            disconnect(session);
        session->sync.asked = orders->sync;
        session->failures = 0;
        session->retry_at = 0;
    }
    if (orders->backed_up && session->state != OFFLINE)
        disconnect(session);
}

/* Does all that needs no waiting. Returns how long to wait for the network. */
static int advance(struct session *session, const struct orders *orders)
{
    /* Before anything else, since a patch that has just arrived is what everyone is waiting for. */
    deliver_finished(session);
    obey(session, orders);
    atlasd_workers_tend(&session->downloads.workers);
    if (session->state == LIVE || session->draft.has_come)
        atlasd_session_start_loads(session);
    if (session->state == LIVE && !session->troubled)
        atlasd_session_advance_sync(session);
    deliver_finished(session);
    if (session->troubled)
        recover(session);
    atlasd_pool_keep(&session->registry->pool, session->downloads.pending.first != NULL);
    int retry_in = tend_setback(session);
    int report_in = atlasd_reporter_tend(&session->reporter, session->mailbox);
    int draft_in = atlasd_drafts_tend(session);
    if (session->state != OFFLINE || orders->backed_up)
        return atlasd_sooner(atlasd_sooner(retry_in, report_in), draft_in);
    int delay = atlasd_time_left(session->retry_at);
    if (delay > 0)
        return delay;
    session->state = JOINING;
    atlasd_session_join(session);
    return session->troubled ? 0 : atlasd_time_left(session->draft.due_at);
}

bool atlasd_session_turn(struct session *session)
{
    struct orders orders = atlasd_mailbox_orders(session->mailbox);
    if (orders.closing)
        free(orders.profile);
    else
        session->transport->run(session->transport, advance(session, &orders));
    return !orders.closing;
}

/* Some answer is awaited, besides events. */
static bool is_fetching(const struct session *session)
{
    return session->state == JOINING ||
           (session->state == LIVE && (!is_idle(session) || session->sync.stage == SYNC_ASKING));
}

static int advance_unthreaded(struct session *session)
{
    struct orders orders = atlasd_mailbox_orders(session->mailbox);
    return advance(session, &orders);
}

void atlasd_session_step(struct session *session)
{
    if (HAS_THREADS)
        return;
    int64_t deadline = atlasd_deadline(STEP_MS);
    do {
        session->transport->run(session->transport, 0);
        advance_unthreaded(session);
    } while (is_fetching(session) && atlasd_time_left(deadline) > 0);
}

bool atlasd_session_wait(struct session *session, int timeout_ms)
{
    if (HAS_THREADS)
        return atlasd_mailbox_wait(session->mailbox, timeout_ms);
    int64_t deadline = atlasd_deadline(timeout_ms);
    for (;;) {
        int delay = advance_unthreaded(session), left = atlasd_time_left(deadline);
        bool has_updates = atlasd_mailbox_wait(session->mailbox, 0);
        if (has_updates || left == 0)
            return has_updates;
        session->transport->run(session->transport, atlasd_sooner(delay, left));
    }
}

static void session_main(void *session)
{
    while (atlasd_session_turn(session))
        continue;
}

static void session_free(struct session *session)
{
    atlasd_downloads_free(&session->downloads);
    free(session->profile);
    atlasd_reporter_free(&session->reporter);
    atlasd_text_free(&session->match_path);
    atlasd_text_free(&session->manifest_path);
    atlasd_text_free(&session->events_path);
    atlasd_text_free(&session->sync_path);
    atlasd_text_free(&session->draft.path);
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
                                 .downloads = { .troubled = download_failed, .context = session },
                                 .steady_at = ATLASD_FOREVER,
                                 .rejoin_at = ATLASD_FOREVER,
                                 .draft.due_at = ATLASD_FOREVER };
    atlasd_downloads_init(&session->downloads, session->transport, &registry->pool);
    atlasd_reporter_init(&session->reporter, options->name);
    bool ok = profile ? session->profile != NULL
                      : atlasd_route_match(&session->match_path, &options->device);
    if (ok && (!HAS_THREADS || atlasd_thread_start(&session->thread, session_main, session)))
        return session;
    session_free(session);
    return NULL;
}

void atlasd_session_stop(struct session *session)
{
    atlasd_mailbox_close(session->mailbox);
    if (HAS_THREADS)
        atlasd_thread_join(&session->thread);
    disconnect(session);
    session_free(session);
}
