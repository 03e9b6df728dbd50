/* Locks, each with a rank that is asserted whenever it is taken, and conditions. */
#ifndef OS_LOCK_H
#define OS_LOCK_H
#include <pthread.h>

#include "os/clock.h"
#include "os/ranks.h"

struct lock {
    pthread_mutex_t mutex;
    enum lock_rank rank;
};

/* For a static lock. */
#define LOCK_INITIALIZER(rank)                                                                     \
    {                                                                                              \
        PTHREAD_MUTEX_INITIALIZER, rank                                                            \
    }

void lock_init(struct lock *lock, enum lock_rank rank);
void lock_destroy(struct lock *lock);
void lock_take(struct lock *lock);
void lock_drop(struct lock *lock);
bool lock_is_held(const struct lock *lock); /* By this thread, going by its rank. For assert. */

struct condition {
    pthread_cond_t variable;
};

void condition_init(struct condition *condition);
void condition_destroy(struct condition *condition);
/* The timeout may be NEVER. It may return early, so call it in a loop. */
void condition_wait(struct condition *condition, struct lock *lock, int64_t timeout);
void condition_signal(struct condition *condition);
void condition_broadcast(struct condition *condition);

struct once {
    pthread_once_t control;
};

#define ONCE_INITIALIZER                                                                           \
    {                                                                                              \
        PTHREAD_ONCE_INIT                                                                          \
    }

void once_run(struct once *once, void (*run)(void));

#endif
