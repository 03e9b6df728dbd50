#include "base/wait.h"

#include <pthread.h>
#include <stddef.h>
#include <utlist.h>

/* One lock for all lists, so that a waiter can leave its list without knowing whose it is. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static void leave(struct waiter *waiter)
{
    if (waiter->list)
        DL_DELETE(waiter->list->first, waiter);
    waiter->list = NULL;
}

void waitlist_add(struct waitlist *list, struct waiter *waiter)
{
    pthread_mutex_lock(&lock);
    leave(waiter);
    waiter->list = list;
    DL_APPEND(list->first, waiter);
    pthread_mutex_unlock(&lock);
}

void waitlist_wake(struct waitlist *list)
{
    pthread_mutex_lock(&lock);
    struct waiter *waiter = list->first;
    list->first = NULL;
    for (struct waiter *next; waiter; waiter = next) {
        next = waiter->next;
        waiter->list = NULL;
        waiter->wake(waiter);
    }
    pthread_mutex_unlock(&lock);
}

void waiter_cancel(struct waiter *waiter)
{
    pthread_mutex_lock(&lock);
    leave(waiter);
    pthread_mutex_unlock(&lock);
}
