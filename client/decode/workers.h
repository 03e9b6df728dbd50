/* Decodes large pages side by side, and off the network thread, which stays free for patches.
 * Each job has a thread that ends with it, so an idle client has no threads here, and no memory.
 * Threads: the network thread. */
#ifndef CLIENT_DECODE_WORKERS_H
#define CLIENT_DECODE_WORKERS_H
#include <stdatomic.h>

#include "client/decode/pool.h"
#include "client/decode/texels.h"
#include "client/io/transport.h"

enum { MAX_WORKERS = 4 };

/* One plane to decode. */
struct job {
    const struct request *request; /* That brought it. NULL once the job is cancelled. */
    struct reply reply;
    struct shape shape;
    struct pixel_buffer plane;
    const char *wrong; /* The outcome. */
    struct job *next;
};

struct worker {
    struct thread thread;
    struct job *job; /* NULL while there is no thread. */
    struct transport *transport;
    atomic_bool is_done;
};

/* Set the first three, and zero the rest. */
struct workers {
    struct transport *transport; /* It is woken as each job ends. */
    struct pixel_pool *pool;
    void (*finished)(struct job *job); /* May take the plane's bytes, and leave NULL. */
    struct job *waiting, *last_waiting;
    struct worker at[MAX_WORKERS];
};

/* Copies the reply, whose path must be set. False for lack of memory. */
bool atlasd_workers_add(struct workers *workers, const struct request *request,
                        const struct reply *reply, const struct shape *shape);

/* Calls `finished` for the jobs that have ended, and starts others. Waits for none, unless the
 * system has no thread to give. */
void atlasd_workers_tend(struct workers *workers);

void atlasd_workers_cancel(struct workers *workers,
                           const struct request *request); /* NULL for all. */
void atlasd_workers_stop(struct workers *workers); /* Cancels all, and waits for the threads. */

#endif
