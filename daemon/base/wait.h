/* Waiting for news without holding a thread. Any thread.
 * Add a waiter under the lock that guards the news, and wake the list after changing it. */
#ifndef BASE_WAIT_H
#define BASE_WAIT_H

struct waiter {
    /* Means "look again". It must be brief, and must not call this module. */
    void (*wake)(struct waiter *waiter);
    struct waitlist *list;
    struct waiter *prev, *next;
};

/* All zero is an empty list. Wake it before freeing it. */
struct waitlist {
    struct waiter *first;
};

void waitlist_add(struct waitlist *list, struct waiter *waiter); /* Leaves any other list. */
void waitlist_wake(struct waitlist *list);                       /* Empties the list. */

/* Once this returns, no wake is running or to come. */
void waiter_cancel(struct waiter *waiter);

#endif
