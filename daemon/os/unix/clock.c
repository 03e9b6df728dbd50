#include "os/clock.h"

#include "os/unix/unix.h"

static int64_t time_on(clockid_t clock)
{
    struct timespec time;
    clock_gettime(clock, &time);
    return nanoseconds_of(time);
}

int64_t system_steady_time(void)
{
    return time_on(CLOCK_MONOTONIC);
}

int64_t system_wall_time(void)
{
    return time_on(CLOCK_REALTIME);
}

int64_t thread_cpu_time(void)
{
    return time_on(CLOCK_THREAD_CPUTIME_ID);
}

int64_t process_cpu_time(void)
{
    return time_on(CLOCK_PROCESS_CPUTIME_ID);
}
