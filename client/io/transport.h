/* Where bytes come from. Nothing above this interface knows of HTTP.
 * Threads: one thread uses a transport, but any may call `wake`. */
#ifndef CLIENT_IO_TRANSPORT_H
#define CLIENT_IO_TRANSPORT_H
#include "client/atlasd.h"

struct reply {
    const char *trouble; /* NULL for success. */
    int status;          /* HTTP's, or 0. Only atlasctl asks. */
    bool expired;        /* The trouble is that the object is no longer kept. */
    bool unreachable;    /* The trouble is that no whole answer came from the source. */
    bool stalled;        /* It is unreachable because a connection stayed open and said nothing. */
    const char *stale;   /* If set, why an old answer from the disk cache is standing in. */
    const char *body;    /* Valid during the callback. */
    size_t size;
    /* The disk cache's, or NULL. See atlasd_reply_keep. */
    void (*keep)(const struct reply *reply);
    void *cache;
    const char *path; /* What it keeps the body under. */
};

/* The caller's, and borrowed with its path until it has finished or is cancelled. The callbacks run
 * inside `run`, and may call `start` but nothing else. */
struct request {
    const char *path; /* A route of the daemon's, or an object's path as its manifest gives it. */
    bool is_post;     /* With an empty body. Give it the lowest priority of all. */
    int priority;     /* Higher begins first. Read by `start`. */
    size_t limit;     /* A longer body is a failure. */
    /* How many stalls long the wait for the answer's first byte may be; 0 for no limit. */
    int patience;
    int retries; /* The caller's. */
    void *context;
    /* If set, it is handed the body piece by piece, without limit, and the reply has none. */
    void (*received)(void *context, const char *data, size_t size);
    void (*finished)(void *context, const struct reply *reply);
    struct request *next; /* The transport's. */
};

struct transport {
    /* Requests begin by priority and then in the order given, a few at a time. */
    void (*start)(struct transport *transport, struct request *request);
    /* Without its callback. Does nothing to a request that is not under way. */
    void (*cancel)(struct transport *transport, struct request *request);
    /* Without callbacks. After a stall it also closes idle connections, which may be as dead. */
    void (*cancel_all)(struct transport *transport);
    /* Sleeps until there is progress, a wake or the timeout, and makes that progress. */
    void (*run)(struct transport *transport, int timeout_ms);
    void (*wake)(struct transport *transport);
    void (*close)(struct transport *transport);
};

/* The body has proved good, and is worth having at the next start. A copy of a reply will do. */
void atlasd_reply_keep(const struct reply *reply);

/* ---- For transports ---- */

void atlasd_request_fail(struct request *request, const char *trouble);

/* Requests that have not begun, in the order that they will. All zero is empty. */
struct backlog {
    struct request *first, *last;
};

void atlasd_backlog_add(struct backlog *backlog, struct request *request);
void atlasd_backlog_remove(struct backlog *backlog, const struct request *request); /* If there. */
struct request *atlasd_backlog_take(struct backlog *backlog);                       /* Or NULL. */

#endif
