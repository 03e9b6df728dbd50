#include "client/io/thread.h"

#if !defined ATLASD_NO_THREADS && defined _WIN32
#include <process.h>

#include "client/io/win32.h"

static unsigned WINAPI thread_main(void *context)
{
    struct thread *thread = context;
    thread->run(thread->context);
    return 0;
}

bool atlasd_thread_start(struct thread *thread, void (*run)(void *context), void *context)
{
    thread->run = run;
    thread->context = context;
    uintptr_t handle = _beginthreadex(NULL, 0, thread_main, thread, 0, NULL);
    thread->id = (HANDLE)handle; /* NOLINT(performance-no-int-to-ptr) */
    return handle != 0;
}

void atlasd_thread_join(struct thread *thread)
{
    WaitForSingleObject(thread->id, INFINITE);
    CloseHandle(thread->id);
}

void atlasd_thread_detach(struct thread *thread)
{
    CloseHandle(thread->id);
}

int atlasd_core_count(void)
{
    SYSTEM_INFO about;
    GetSystemInfo(&about);
    return (int)about.dwNumberOfProcessors;
}

void atlasd_lock_init(struct lock *lock)
{
    *lock = (struct lock){ 0 };
}

void atlasd_lock_free(struct lock *lock)
{
    (void)lock;
}

void atlasd_lock(struct lock *lock)
{
    AcquireSRWLockExclusive((SRWLOCK *)&lock->mutex);
}

void atlasd_unlock(struct lock *lock)
{
    ReleaseSRWLockExclusive((SRWLOCK *)&lock->mutex);
}

void atlasd_wakeup_init(struct wakeup *wakeup)
{
    *wakeup = (struct wakeup){ 0 };
}

void atlasd_wakeup_free(struct wakeup *wakeup)
{
    (void)wakeup;
}

void atlasd_wakeup_set(struct wakeup *wakeup)
{
    atlasd_lock(&wakeup->lock);
    wakeup->is_set = true;
    atlasd_unlock(&wakeup->lock);
    WakeConditionVariable((CONDITION_VARIABLE *)&wakeup->changed);
}

bool atlasd_wakeup_wait(struct wakeup *wakeup, int timeout_ms)
{
    ULONGLONG began = GetTickCount64();
    DWORD allowed = timeout_ms < 0 ? INFINITE : (DWORD)timeout_ms;
    atlasd_lock(&wakeup->lock);
    for (ULONGLONG spent = 0; !wakeup->is_set && spent < allowed;
         spent = timeout_ms < 0 ? 0 : GetTickCount64() - began)
        if (!SleepConditionVariableSRW((CONDITION_VARIABLE *)&wakeup->changed,
                                       (SRWLOCK *)&wakeup->lock.mutex, allowed - (DWORD)spent, 0))
            break;
    bool was_set = wakeup->is_set;
    wakeup->is_set = false;
    atlasd_unlock(&wakeup->lock);
    return was_set;
}
#endif
