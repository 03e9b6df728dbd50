/* What the owner thread and the workers share: the store, the pools, and the way back. */
#ifndef BUILD_WORKSHOP_H
#define BUILD_WORKSHOP_H
#include <pthread.h>
#include <stdatomic.h>

#include "base/histogram.h"
#include "base/pool.h"
#include "store/store.h"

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

struct workshop {
    struct store *store;
    bool is_live;           /* The art may change under us, so sources are copied to the store. */
    bool is_serving;        /* Clients follow along, so layouts are sticky and leave room. */
    atomic_bool may_recall; /* The index may have products that are not in memory. */
    atomic_bool is_closing; /* Jobs give up early. */
    atomic_bool has_new_objects; /* In the store, and not yet in its index. */
    atomic_bool must_replan;     /* A published rendition has turned out to be wrong. */
    struct work_counts counts;

    /* A saved sprite must not queue behind a cold build, so each has its own threads. */
    struct pool *urgent, *bulk;

    int wake_fd;
    pthread_mutex_t reports_lock;
    struct report *reports;

    atomic_size_t source_bytes; /* Of source files held in memory. */

    pthread_mutex_t places_lock;
    struct map *places; /* Counts the loose files, by content and location. */

    /* In bytes. A one-off build keeps no pixels that it is not working on. */
    atomic_size_t pixel_budget, object_budget;
    _Atomic int64_t store_budget;

    pthread_mutex_t pixels_lock;
    size_t pixel_bytes;
    struct rendition *idle_renditions; /* Loaded but not held, the longest unused first. */
};

bool workshop_open(struct workshop *shop, const char *store_folder, bool is_live,
                   struct error *err);
void workshop_set_budgets(struct workshop *shop, int64_t memory, int64_t store);
/* Waits for the workers and delivers their last reports. */
void workshop_stop(struct workshop *shop);
/* Once nothing that refers to the workshop is left. */
void workshop_close(struct workshop *shop);

void workshop_wake(struct workshop *shop); /* Safe in a signal handler. */
void workshop_report(struct workshop *shop, struct report *report);
void workshop_deliver(struct workshop *shop); /* Owner thread, when wake_fd is readable. */

#endif
