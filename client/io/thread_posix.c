#include "client/io/thread.h"

#if !defined ATLASD_NO_THREADS && !defined _WIN32
#include <stdint.h>
#include <time.h>
#include <unistd.h>

static void *thread_main(void *context)
{
    struct thread *thread = context;
    thread->run(thread->context);
    return NULL;
}

bool atlasd_thread_start(struct thread *thread, void (*run)(void *context), void *context)
{
    thread->run = run;
    thread->context = context;
    return pthread_create(&thread->id, NULL, thread_main, thread) == 0;
}

void atlasd_thread_join(struct thread *thread)
{
    pthread_join(thread->id, NULL);
}

void atlasd_thread_detach(struct thread *thread)
{
    pthread_detach(thread->id);
}

int atlasd_core_count(void)
{
    long cores = sysconf(_SC_NPROCESSORS_ONLN);
    return cores < 1 ? 1 : (int)cores;
}

void atlasd_lock_init(struct lock *lock)
{
    *lock = (struct lock){ PTHREAD_MUTEX_INITIALIZER };
}

void atlasd_lock_free(struct lock *lock)
{
    pthread_mutex_destroy(&lock->mutex);
}

void atlasd_lock(struct lock *lock)
{
    pthread_mutex_lock(&lock->mutex);
}

void atlasd_unlock(struct lock *lock)
{
    pthread_mutex_unlock(&lock->mutex);
}

void atlasd_wakeup_init(struct wakeup *wakeup)
{
    *wakeup = (struct wakeup){ .changed = PTHREAD_COND_INITIALIZER };
    atlasd_lock_init(&wakeup->lock);
}

void atlasd_wakeup_free(struct wakeup *wakeup)
{
    pthread_cond_destroy(&wakeup->changed);
    atlasd_lock_free(&wakeup->lock);
}

void atlasd_wakeup_set(struct wakeup *wakeup)
{
    atlasd_lock(&wakeup->lock);
    wakeup->is_set = true;
    atlasd_unlock(&wakeup->lock);
    pthread_cond_signal(&wakeup->changed);
}

/* The wall clock is the only one that pthread_cond_timedwait has on every platform. */
static struct timespec wall_time_after(int timeout_ms)
{
    struct timespec until;
    clock_gettime(CLOCK_REALTIME, &until);
    int64_t nanoseconds = until.tv_nsec + (int64_t)timeout_ms * 1000000;
    until.tv_sec += nanoseconds / 1000000000;
    until.tv_nsec = (long)(nanoseconds % 1000000000);
    return until;
}

bool atlasd_wakeup_wait(struct wakeup *wakeup, int timeout_ms)
{
    struct timespec until = wall_time_after(timeout_ms);
    pthread_mutex_t *mutex = &wakeup->lock.mutex;
    atlasd_lock(&wakeup->lock);
    for (int result = 0; result == 0 && !wakeup->is_set && timeout_ms != 0;)
        result = timeout_ms < 0 ? pthread_cond_wait(&wakeup->changed, mutex)
                                : pthread_cond_timedwait(&wakeup->changed, mutex, &until);
    bool was_set = wakeup->is_set;
    wakeup->is_set = false;
    atlasd_unlock(&wakeup->lock);
    return was_set;
}
#endif
