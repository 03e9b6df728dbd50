/* What the files that implement session.h share. Threads: the network thread. */
#ifndef CLIENT_NET_SESSION_STATE_H
#define CLIENT_NET_SESSION_STATE_H
#include <stdlib.h>

#include "client/io/events.h"
#include "client/net/downloads.h"
#include "client/net/reporter.h"

enum session_state { OFFLINE, JOINING, LIVE };

enum sync_stage { SYNC_IDLE, SYNC_ASKING, SYNC_AWAITING_REVISION, SYNC_QUEUED };

struct session {
    struct thread thread;
    struct registry *registry;
    struct mailbox *mailbox;
    struct transport *transport;
    char *profile; /* NULL until the source has matched the device. */
    struct text match_path, manifest_path, events_path, sync_path;

    enum session_state state;
    struct request match, manifest, stream;
    struct event_parser parser;
    char revision[REVISION_SIZE]; /* The last that was made. */
    struct downloads downloads;
    struct reporter reporter;

    bool troubled; /* Set in callbacks, which cannot cancel requests; `recover` does. */
    bool routine;  /* It is not worth reporting unless it recurs. */
    bool stalled;  /* The daemon may just be busy, so a sync goes on waiting. */
    struct atlasd_error trouble, reported;
    int failures; /* In a row. */
    int64_t retry_at, steady_at;
    int rejoins;       /* In a row, for downloads that were given up. */
    int64_t rejoin_at; /* ATLASD_FOREVER until one is made. */

    struct {
        int64_t due_at;   /* ATLASD_FOREVER if none is to be asked for. */
        struct text path; /* As last asked for, or empty. */
        struct request request;
        bool has_come;
    } draft;

    struct {
        uint64_t asked, serving, answered;
        enum sync_stage stage;
        struct request request;
        char revision[REVISION_SIZE];
    } sync;
};

static inline void session_fail(struct session *session, bool routine, const char *what,
                                const char *why)
{
    if (session->troubled)
        return;
    session->troubled = true;
    session->routine = routine;
    atlasd_error_set(&session->trouble, "%s%s%s", what, why ? ": " : "", why ? why : "");
}

static inline void session_fail_for(struct session *session, const struct reply *reply,
                                    const char *message)
{
    session->stalled |= !session->troubled && reply->stalled;
    session_fail(session, reply->expired, message, NULL);
}

/* False if there is trouble, with this reply or from before. */
static inline bool accept_reply(struct session *session, const struct reply *reply)
{
    if (reply->trouble)
        session_fail_for(session, reply, reply->trouble);
    return !session->troubled;
}

static inline void session_fetch(struct session *session, struct request *request, const char *path,
                                 void (*finished)(void *, const struct reply *))
{
    request->path = path;
    request->limit = MAX_TEXT_BYTES;
    request->patience = 1;
    request->context = session;
    request->finished = finished;
    session->transport->start(session->transport, request);
}

static inline struct update *new_update(struct session *session)
{
    struct update *update = malloc(sizeof *update);
    if (update)
        *update = (struct update){ .weight = sizeof *update };
    else
        session_fail(session, false, OUT_OF_MEMORY, NULL);
    return update;
}

#endif
