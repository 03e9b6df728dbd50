/* Locks, each with a rank that is asserted whenever it is taken, and conditions. */
#ifndef OS_LOCK_H
#define OS_LOCK_H
#include "os/clock.h"
#include "os/ranks.h"

#ifdef _WIN32 /* Each is one pointer, so that the macros of <windows.h> need not come in. */
typedef void *system_mutex, *system_condition, *system_once;
#define SYSTEM_MUTEX_INITIALIZER 0
#define SYSTEM_ONCE_INITIALIZER 0
#else
#include <pthread.h>
typedef pthread_mutex_t system_mutex;
typedef pthread_cond_t system_condition;
typedef pthread_once_t system_once;
#define SYSTEM_MUTEX_INITIALIZER PTHREAD_MUTEX_INITIALIZER
#define SYSTEM_ONCE_INITIALIZER PTHREAD_ONCE_INIT
#endif

struct lock {
    system_mutex mutex;
    enum lock_rank rank;
};

/* For a static lock. */
#define LOCK_INITIALIZER(rank)                                                                     \
    {                                                                                              \
        SYSTEM_MUTEX_INITIALIZER, rank                                                             \
    }

void lock_init(struct lock *lock, enum lock_rank rank);
void lock_destroy(struct lock *lock);
void lock_take(struct lock *lock);
void lock_drop(struct lock *lock);

/* By this thread, going by its rank. For assert. */
static inline bool lock_is_held(const struct lock *lock)
{
    return rank_is_held(lock->rank);
}

struct condition {
    system_condition variable;
};

void condition_init(struct condition *condition);
void condition_destroy(struct condition *condition);
/* The timeout may be NEVER. It may return early, so call it in a loop. */
void condition_wait(struct condition *condition, struct lock *lock, int64_t timeout);
void condition_signal(struct condition *condition);
void condition_broadcast(struct condition *condition);

struct once {
    system_once control;
};

#define ONCE_INITIALIZER                                                                           \
    {                                                                                              \
        SYSTEM_ONCE_INITIALIZER                                                                    \
    }

void once_run(struct once *once, void (*run)(void));

#endif
