/* The common part of a transport that stands on another: it answers each request itself, or sends
 * subrequests to the one below. Threads: as for any transport. */
#ifndef CLIENT_IO_RELAY_H
#define CLIENT_IO_RELAY_H
#include "client/io/text.h"
#include "client/io/transport.h"

/* A request to the transport below, on behalf of one from above. It is its own request's context,
 * and is dropped if the one from above is cancelled. */
struct subrequest {
    struct request request;
    struct request *above;
    struct relay *relay;
    struct text path;
    struct subrequest *next, **back; /* What points at this one. */
};

struct relay {
    struct transport transport;
    struct transport *below;
    /* Runs inside `run`. A request that it neither finishes nor gives a subrequest waits for ever.
     */
    void (*serve)(struct relay *relay, struct request *request);
    void (*release)(struct relay *relay); /* Frees what holds the relay. */

    struct backlog waiting;
    struct subrequest *subrequests;
    struct alarm {
        struct subrequest *subrequest; /* NULL for none. The alarm ends with it. */
        int64_t at;
        void (*ring)(struct subrequest *subrequest);
    } alarm;
};

/* Fills in `transport`. Closing that closes `below` too. */
void atlasd_relay_init(struct relay *relay);

/* Asks below for `path`. When memory runs out, it fails the request and gives NULL. */
struct subrequest *atlasd_subrequest_start(struct relay *relay, struct request *above,
                                           const char *path, size_t limit,
                                           void (*finished)(void *, const struct reply *));
void atlasd_subrequest_drop(
    struct subrequest *subrequest); /* Leaves the request from above unanswered. */
/* Passes the reply up, and drops the subrequest. Fit to be its `finished`. */
void atlasd_subrequest_finish(void *context, const struct reply *reply);

#endif
