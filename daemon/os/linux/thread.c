#include "os/thread.h"

#include <sched.h>
#include <sys/eventfd.h>
#include <sys/resource.h>

#include "os/linux/cgroup.h"
#include "os/unix/unix.h"
#include "os/waker.h"

/* On Linux both calls concern only the calling thread. */
void thread_give_way(int niceness)
{
    sched_setscheduler(0, SCHED_BATCH, &(struct sched_param){ 0 });
    setpriority(PRIO_PROCESS, 0, getpriority(PRIO_PROCESS, 0) + niceness);
}

int cpu_count(void)
{
    cpu_set_t cpus[8]; /* The call fails if the set is smaller than the kernel's. */
    int allowed = sched_getaffinity(0, sizeof cpus, cpus) == 0 ? CPU_COUNT_S(sizeof cpus, cpus) : 1;
    int quota = cgroup_cpu_quota("/proc/self/cgroup", "/sys/fs/cgroup");
    return quota < allowed ? quota : allowed;
}

bool waker_open(struct waker *waker)
{
    waker->fd = waker->write_fd = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
    return waker->fd >= 0;
}

int backend_poll(struct pollfd *fds, nfds_t count, int64_t timeout)
{
    struct timespec time = timespec_of(timeout);
    return ppoll(fds, count, timeout == NEVER ? NULL : &time, NULL);
}

void backend_timed_wait(pthread_cond_t *condition, pthread_mutex_t *mutex, int64_t timeout)
{
    struct timespec until = timespec_of(system_steady_time() + timeout);
    pthread_cond_clockwait(condition, mutex, CLOCK_MONOTONIC, &until);
}
