#include "os/lock.h"

#include "os/unix/unix.h"

void lock_init(struct lock *lock, enum lock_rank rank)
{
    pthread_mutex_init(&lock->mutex, NULL);
    lock->rank = rank;
}

void lock_destroy(struct lock *lock)
{
    pthread_mutex_destroy(&lock->mutex);
}

void lock_take(struct lock *lock)
{
    rank_enter(lock->rank);
    pthread_mutex_lock(&lock->mutex);
}

void lock_drop(struct lock *lock)
{
    rank_leave(lock->rank);
    pthread_mutex_unlock(&lock->mutex);
}

void condition_init(struct condition *condition)
{
    pthread_cond_init(&condition->variable, NULL);
}

void condition_destroy(struct condition *condition)
{
    pthread_cond_destroy(&condition->variable);
}

void condition_wait(struct condition *condition, struct lock *lock, int64_t timeout)
{
    rank_enter_again(lock->rank);
    if (timeout == NEVER)
        pthread_cond_wait(&condition->variable, &lock->mutex);
    else if (timeout > 0)
        backend_timed_wait(&condition->variable, &lock->mutex, timeout);
}

void condition_signal(struct condition *condition)
{
    pthread_cond_signal(&condition->variable);
}

void condition_broadcast(struct condition *condition)
{
    pthread_cond_broadcast(&condition->variable);
}

void once_run(struct once *once, void (*run)(void))
{
    pthread_once(&once->control, run);
}
