#include "base/wait.h"

#include <stddef.h>
#include <utlist.h>

#include "os/lock.h"

/* One lock for all lists, so that a waiter can leave its list without knowing whose it is. */
static struct lock lock = LOCK_INITIALIZER(RANK_WAITLISTS);

static void leave(struct waiter *waiter)
{
    if (waiter->list)
        DL_DELETE(waiter->list->first, waiter);
    waiter->list = NULL;
}

void waitlist_add(struct waitlist *list, struct waiter *waiter)
{
    lock_take(&lock);
    leave(waiter);
    waiter->list = list;
    DL_APPEND(list->first, waiter);
    lock_drop(&lock);
}

void waitlist_wake(struct waitlist *list)
{
    lock_take(&lock);
    struct waiter *waiter = list->first;
    list->first = NULL;
    for (struct waiter *next; waiter; waiter = next) {
        next = waiter->next;
        waiter->list = NULL;
        waiter->wake(waiter);
    }
    lock_drop(&lock);
}

void waiter_cancel(struct waiter *waiter)
{
    lock_take(&lock);
    leave(waiter);
    lock_drop(&lock);
}
