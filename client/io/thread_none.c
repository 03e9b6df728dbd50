/* With one thread there is nothing to lock, and nobody to end a wait early. */
#include "client/io/thread.h"

#ifdef ATLASD_NO_THREADS
#include <limits.h>
#include <time.h>

#include "client/io/win32.h"

bool atlasd_thread_start(struct thread *thread, void (*run)(void *context), void *context)
{
    (void)thread, (void)run, (void)context;
    return false;
}

void atlasd_thread_join(struct thread *thread)
{
    (void)thread;
}

void atlasd_thread_detach(struct thread *thread)
{
    (void)thread;
}

int atlasd_core_count(void)
{
    return 1;
}

void atlasd_lock_init(struct lock *lock)
{
    (void)lock;
}

void atlasd_lock_free(struct lock *lock)
{
    (void)lock;
}

void atlasd_lock(struct lock *lock)
{
    (void)lock;
}

void atlasd_unlock(struct lock *lock)
{
    (void)lock;
}

void atlasd_wakeup_init(struct wakeup *wakeup)
{
    wakeup->is_set = false;
}

void atlasd_wakeup_free(struct wakeup *wakeup)
{
    (void)wakeup;
}

void atlasd_wakeup_set(struct wakeup *wakeup)
{
    wakeup->is_set = true;
}

static void sleep_for(int time_ms)
{
#ifdef _WIN32
    Sleep((DWORD)time_ms);
#else
    nanosleep(&(struct timespec){ .tv_sec = time_ms / 1000, .tv_nsec = time_ms % 1000 * 1000000L },
              NULL);
#endif
}

bool atlasd_wakeup_wait(struct wakeup *wakeup, int timeout_ms)
{
    bool was_set = wakeup->is_set;
    wakeup->is_set = false;
    if (!was_set && timeout_ms != 0)
        sleep_for(timeout_ms < 0 ? INT_MAX : timeout_ms);
    return was_set;
}
#endif
