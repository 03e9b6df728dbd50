/* Whatever is waited for is an event that stays set until it is reset, so looking changes nothing.
 */
#include "os/waker.h"

#include <assert.h>

#include "os/lock.h"
#include "os/windows/timeout.h"

#ifndef CREATE_WAITABLE_TIMER_HIGH_RESOLUTION
#define CREATE_WAITABLE_TIMER_HIGH_RESOLUTION 0x2
#endif

bool waker_open(struct waker *waker)
{
    waker->fd = waker->write_fd = fd_of(CreateEventW(NULL, TRUE, FALSE, NULL));
    return waker->fd >= 0 || windows_fail();
}

void waker_close(struct waker *waker)
{
    CloseHandle(handle_of(waker->fd));
}

void waker_wake(const struct waker *waker)
{
    SetEvent(handle_of(waker->fd));
}

void waker_reset(const struct waker *waker)
{
    ResetEvent(handle_of(waker->fd));
}

static DWORD timer_slot; /* Each thread's own, which is closed when the thread ends. */

static void WINAPI close_timer(void *timer)
{
    if (timer)
        CloseHandle(timer);
}

static void make_timer_slot(void)
{
    timer_slot = FlsAlloc(close_timer);
}

/* A wait's own timeout is good only to the scheduler's 15.6 ms. NULL on failure. */
static HANDLE start_timer(int64_t timeout)
{
    static struct once once = ONCE_INITIALIZER;
    once_run(&once, make_timer_slot);
    HANDLE timer = FlsGetValue(timer_slot);
    if (!timer) {
        timer = CreateWaitableTimerExW(NULL, NULL, CREATE_WAITABLE_TIMER_HIGH_RESOLUTION,
                                       TIMER_ALL_ACCESS);
        FlsSetValue(timer_slot, timer);
    }
    LARGE_INTEGER from_now = { .QuadPart = -howmany(timeout, TICK) };
    return timer && SetWaitableTimer(timer, &from_now, 0, NULL, NULL, FALSE) ? timer : NULL;
}

unsigned wait_readable(const int *fds, size_t count, int64_t timeout)
{
    assert(count <= MAX_WAITED);
    HANDLE handles[MAX_WAITED + 1];
    unsigned bits[MAX_WAITED];
    DWORD used = 0;
    for (size_t i = 0; i < count; i++) {
        if (fds[i] >= 0) {
            bits[used] = 1U << i;
            handles[used++] = handle_of(fds[i]);
        }
    }
    HANDLE timer = handles[used] = timeout > 0 && timeout < SECOND ? start_timer(timeout) : NULL;
    if (!used && !timer) {
        Sleep(milliseconds_of(timeout));
        return 0;
    }
    DWORD at = WaitForMultipleObjects(used + (timer != NULL), handles, FALSE,
                                      timer ? INFINITE : milliseconds_of(timeout));
    /* A wait names only the first that is ready. */
    unsigned ready = 0;
    while (at < used) {
        ready |= bits[at++];
        if (at < used)
            at += MIN(WaitForMultipleObjects(used - at, handles + at, FALSE, 0), used);
    }
    return ready;
}
