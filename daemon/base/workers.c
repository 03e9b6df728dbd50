#include "base/workers.h"

#include <assert.h>
#include <errno.h>
#include <utlist.h>

#include "os/thread.h"

enum { BULK_NICENESS = 5 };

/* One slow file takes a thread in each live profile. Bulk steps are long, and large, by nature. */
enum { URGENT_SPARES = 16, BULK_SPARES = 2 };
#define URGENT_PATIENCE (10 * MILLISECOND)
#define BULK_PATIENCE (500 * MILLISECOND)

bool workers_start(struct workers *workers, int jobs, bool expects_saves, struct error *err)
{
    workers->owner = thread_identity();
    if (!waker_open(&workers->waker))
        return error_set(err, errno, "cannot start");
    lock_init(&workers->lock, RANK_WORKERS);
    workers->jobs = jobs ? jobs : cpu_count();
    workers->urgent = pool_new(jobs, 0);
    workers->bulk = expects_saves ? pool_new(jobs, BULK_NICENESS) : workers->urgent;
    workers->searches = expects_saves ? pool_new(jobs, BULK_NICENESS) : workers->urgent;
    if (expects_saves) {
        pool_allow_spares(workers->urgent, URGENT_SPARES, URGENT_PATIENCE);
        pool_allow_spares(workers->bulk, BULK_SPARES, BULK_PATIENCE);
    }
    return true;
}

void workers_stop(struct workers *workers)
{
    workers->are_stopping = true;
    if (workers->bulk != workers->urgent) {
        pool_free(workers->bulk);
        pool_free(workers->searches);
    }
    pool_free(workers->urgent);
    workers->urgent = workers->bulk = workers->searches = NULL;
    workers_deliver(workers);
}

void workers_clear(struct workers *workers)
{
    waker_close(&workers->waker);
    lock_destroy(&workers->lock);
}

bool workers_is_owner(const struct workers *workers)
{
    return workers->owner == thread_identity();
}

void workers_wake_owner(struct workers *workers)
{
    waker_wake(&workers->waker);
}

void workers_report(struct workers *workers, struct report *report)
{
    lock_take(&workers->lock);
    DL_APPEND(workers->reports, report);
    lock_drop(&workers->lock);
    workers_wake_owner(workers);
}

void workers_deliver(struct workers *workers)
{
    assert(workers_is_owner(workers));
    waker_reset(&workers->waker);
    lock_take(&workers->lock);
    struct report *report = workers->reports;
    workers->reports = NULL;
    lock_drop(&workers->lock);

    for (struct report *next; report; report = next) {
        next = report->next;
        report->deliver(report->subject);
    }
}
