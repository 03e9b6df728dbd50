/* The common part of a transport that stands on another: it answers each request itself, or sends
 * errands to the one below. Threads: as for any transport. */
#ifndef CLIENT_LAYER_H
#define CLIENT_LAYER_H
#include "client/support.h"
#include "client/transport.h"

/* A request to the transport below, on behalf of one from above. It is its own request's context,
 * and is dropped if the one from above is cancelled. */
struct errand {
    struct request request;
    struct request *above;
    struct layer *layer;
    struct text path;
    struct errand *next, **link;
};

struct layer {
    struct transport transport;
    struct transport *below;
    /* Runs inside `run`. A request that it neither finishes nor gives an errand waits for ever. */
    void (*serve)(struct layer *layer, struct request *request);
    void (*release)(struct layer *layer); /* Frees what holds the layer. */

    struct backlog waiting;
    struct errand *errands;
    struct alarm {
        struct errand *errand; /* NULL for none. The alarm ends with it. */
        int64_t at;
        void (*ring)(struct errand *errand);
    } alarm;
};

/* Fills in `transport`. Closing that closes `below` too. */
void atlasd_layer_init(struct layer *layer);

/* Asks below for `path`. When memory runs out, it fails the request and gives NULL. */
struct errand *atlasd_errand_start(struct layer *layer, struct request *above, const char *path,
                                   size_t limit, void (*finished)(void *, const struct reply *));
void atlasd_errand_drop(struct errand *errand); /* Leaves the request from above unanswered. */
/* Passes the reply up, and drops the errand. Fit to be its `finished`. */
void atlasd_errand_finish(void *context, const struct reply *reply);

#endif
