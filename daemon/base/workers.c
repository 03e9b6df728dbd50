#include "base/workers.h"

#include <errno.h>
#include <sys/eventfd.h>
#include <unistd.h>
#include <utlist.h>

#include "base/clock.h"

enum { BULK_NICENESS = 5 };

/* One slow file takes a thread in each live profile. Bulk steps are long, and large, by nature. */
enum { URGENT_SPARES = 16, BULK_SPARES = 2 };
#define URGENT_PATIENCE (10 * MILLISECOND)
#define BULK_PATIENCE (500 * MILLISECOND)

bool workers_start(struct workers *workers, int jobs, bool expects_saves, struct error *err)
{
    workers->wake_fd = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
    if (workers->wake_fd < 0)
        return error_set(err, errno, "cannot start");
    pthread_mutex_init(&workers->lock, NULL);
    workers->urgent = pool_new(jobs, 0);
    workers->bulk = expects_saves ? pool_new(jobs, BULK_NICENESS) : workers->urgent;
    if (expects_saves) {
        pool_allow_spares(workers->urgent, URGENT_SPARES, URGENT_PATIENCE);
        pool_allow_spares(workers->bulk, BULK_SPARES, BULK_PATIENCE);
    }
    return true;
}

void workers_stop(struct workers *workers)
{
    workers->are_stopping = true;
    if (workers->bulk != workers->urgent)
        pool_free(workers->bulk);
    pool_free(workers->urgent);
    workers->urgent = workers->bulk = NULL;
    workers_deliver(workers);
}

void workers_clear(struct workers *workers)
{
    close(workers->wake_fd);
    pthread_mutex_destroy(&workers->lock);
}

void workers_wake_owner(struct workers *workers)
{
    eventfd_write(workers->wake_fd, 1);
}

void workers_report(struct workers *workers, struct report *report)
{
    pthread_mutex_lock(&workers->lock);
    DL_APPEND(workers->reports, report);
    pthread_mutex_unlock(&workers->lock);
    workers_wake_owner(workers);
}

void workers_deliver(struct workers *workers)
{
    eventfd_t wakes;
    eventfd_read(workers->wake_fd, &wakes);
    pthread_mutex_lock(&workers->lock);
    struct report *report = workers->reports;
    workers->reports = NULL;
    pthread_mutex_unlock(&workers->lock);

    for (struct report *next; report; report = next) {
        next = report->next;
        report->deliver(report->subject);
    }
}
