/* Where bytes come from. Nothing above this interface knows of HTTP or libcurl.
 * Threads: one thread uses a transport, but any may call `wake`. */
#ifndef CLIENT_TRANSPORT_H
#define CLIENT_TRANSPORT_H
#include "client/atlasd.h"

struct reply {
    const char *trouble; /* NULL for success. */
    bool expired;        /* The trouble is that the object is no longer kept. */
    const char *body;    /* Followed by a NUL, and valid during the callback. */
    size_t size;
};

/* The caller's, and borrowed with its path until it has finished or is cancelled. The callbacks run
 * inside `run`, and may call `start` but nothing else. */
struct request {
    const char *path; /* From the root of the source, with its leading slash. */
    size_t limit;     /* A longer body is a failure. */
    void *context;
    /* If set, it is handed the body piece by piece, without limit, and the reply has none. */
    void (*received)(void *context, const char *data, size_t size);
    void (*finished)(void *context, const struct reply *reply);
    struct request *next; /* The transport's. */
};

struct transport {
    /* Requests begin in the order given, a few at a time. */
    void (*start)(struct transport *transport, struct request *request);
    void (*cancel_all)(struct transport *transport); /* Without callbacks. */
    /* Sleeps until there is progress, a wake or the timeout, and makes that progress. */
    void (*run)(struct transport *transport, int timeout_ms);
    void (*wake)(struct transport *transport);
    void (*close)(struct transport *transport);
};

/* A NULL url is the default one. Connects to nothing yet. */
struct transport *atlasd_http_open(const char *url, struct atlasd_error *error);

#endif
