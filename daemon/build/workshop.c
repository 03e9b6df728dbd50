#include "build/workshop.h"

#include <errno.h>
#include <sys/eventfd.h>
#include <unistd.h>
#include <utlist.h>

enum { BULK_NICENESS = 5 };

bool workshop_open(struct workshop *shop, const char *store_folder, bool is_live, struct error *err)
{
    shop->wake_fd = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
    if (shop->wake_fd < 0)
        return error_set(err, errno, "cannot start");
    shop->store = store_open(store_folder, err);
    if (!shop->store) {
        close(shop->wake_fd);
        return false;
    }
    pthread_mutex_init(&shop->reports_lock, NULL);
    pthread_mutex_init(&shop->pixels_lock, NULL);
    pthread_mutex_init(&shop->places_lock, NULL);
    shop->is_live = is_live;
    shop->urgent = pool_new(0);
    shop->bulk = is_live ? pool_new(BULK_NICENESS) : shop->urgent;
    return true;
}

void workshop_set_budgets(struct workshop *shop, int64_t memory, int64_t store)
{
    shop->object_budget = memory / 8;
    shop->pixel_budget = shop->is_live ? memory - memory / 8 : 0;
    shop->store_budget = store;
}

void workshop_stop(struct workshop *shop)
{
    shop->is_closing = true;
    if (shop->bulk != shop->urgent)
        pool_free(shop->bulk);
    pool_free(shop->urgent);
    shop->urgent = shop->bulk = NULL;
    workshop_deliver(shop);
}

void workshop_close(struct workshop *shop)
{
    store_close(shop->store);
    close(shop->wake_fd);
    pthread_mutex_destroy(&shop->reports_lock);
    pthread_mutex_destroy(&shop->pixels_lock);
    pthread_mutex_destroy(&shop->places_lock);
}

void workshop_wake(struct workshop *shop)
{
    eventfd_write(shop->wake_fd, 1);
}

void workshop_report(struct workshop *shop, struct report *report)
{
    pthread_mutex_lock(&shop->reports_lock);
    DL_APPEND(shop->reports, report);
    pthread_mutex_unlock(&shop->reports_lock);
    workshop_wake(shop);
}

void workshop_deliver(struct workshop *shop)
{
    eventfd_t wakes;
    eventfd_read(shop->wake_fd, &wakes);
    pthread_mutex_lock(&shop->reports_lock);
    struct report *report = shop->reports;
    shop->reports = NULL;
    pthread_mutex_unlock(&shop->reports_lock);

    for (struct report *next; report; report = next) {
        next = report->next;
        report->deliver(report->subject);
    }
}
