#include "os/thread.h"

#include <limits.h>
#include <sched.h>
#include <unistd.h>

#include "os/unix/unix.h"
#include "os/waker.h"

void thread_give_way(int niceness)
{
    int policy;
    struct sched_param settings;
    if (pthread_getschedparam(pthread_self(), &policy, &settings) != 0)
        return;
    int lowest = sched_get_priority_min(policy);
    int wanted = settings.sched_priority - niceness;
    settings.sched_priority = wanted < lowest ? lowest : wanted;
    pthread_setschedparam(pthread_self(), policy, &settings);
}

int cpu_count(void)
{
    long count = sysconf(_SC_NPROCESSORS_ONLN);
    return count > 0 ? (int)count : 1;
}

bool waker_open(struct waker *waker)
{
    int ends[2];
    if (pipe(ends) < 0)
        return false;
    unix_set_flags(waker->fd = ends[0]);
    unix_set_flags(waker->write_fd = ends[1]);
    return true;
}

/* Rounded up, or the caller would spin through the last millisecond. */
int backend_poll(struct pollfd *fds, nfds_t count, int64_t timeout)
{
    int64_t milliseconds = timeout == NEVER ? -1 : (timeout + MILLISECOND - 1) / MILLISECOND;
    return poll(fds, count, milliseconds < INT_MAX ? (int)milliseconds : INT_MAX);
}

/* macOS can time a condition only by the wall clock. */
void backend_timed_wait(pthread_cond_t *condition, pthread_mutex_t *mutex, int64_t timeout)
{
    struct timespec until = timespec_of(system_wall_time() + timeout);
    pthread_cond_timedwait(condition, mutex, &until);
}
