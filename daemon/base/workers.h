/* The worker threads, and the way back from them to the owner thread. */
#ifndef BASE_WORKERS_H
#define BASE_WORKERS_H
#include <stdatomic.h>

#include "base/error.h"
#include "base/histogram.h"
#include "base/pool.h"
#include "os/lock.h"
#include "os/waker.h"

/* A finished job on its way to the owner thread, which calls `deliver`. */
struct report {
    void (*deliver)(void *subject);
    void *subject;
    struct report *prev, *next;
};

struct work_counts {
    atomic_size_t read, decoded, packed, encoded;
    atomic_size_t ordered, finished; /* Renditions, for a progress bar. */
    struct histogram reloads;        /* From a save to its event. */
};

struct workers {
    /* A saved sprite must not queue behind a cold build, so each has its own threads. */
    struct pool *urgent, *bulk;
    struct pool *searches;    /* For the smallest files, which must hold up no page or save. */
    int jobs;                 /* How many work at once in each. */
    atomic_bool are_stopping; /* Jobs give up early. */
    struct work_counts counts;

    const void *owner; /* The thread that started them. */
    struct waker waker;
    struct lock lock;
    struct report *reports;
};

/* `jobs` is how many work at once in each pool, or 0 for one a CPU. Where there will be no saves,
 * the pools are one. */
bool workers_start(struct workers *workers, int jobs, bool expects_saves, struct error *err);
void workers_stop(struct workers *workers); /* Waits for them, and delivers their last reports. */
void workers_clear(struct workers *workers);

bool workers_is_owner(const struct workers *workers); /* The calling thread. For assert. */
void workers_wake_owner(struct workers *workers);     /* Safe in a signal handler. */
void workers_report(struct workers *workers, struct report *report);
void workers_deliver(struct workers *workers); /* Owner thread, once it has been woken. */

#endif
