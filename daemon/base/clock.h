/* Time, in nanoseconds. */
#ifndef BASE_CLOCK_H
#define BASE_CLOCK_H
#include <stdint.h>
#include <time.h>

#define MILLISECOND INT64_C(1000000)
#define SECOND INT64_C(1000000000)
#define NEVER INT64_MAX

static inline int64_t nanoseconds_of(struct timespec time)
{
    return time.tv_sec * SECOND + time.tv_nsec;
}

/* For deadlines: never jumps. */
static inline int64_t clock_steady(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return nanoseconds_of(now);
}

/* Since 1970, as files are stamped. */
static inline int64_t clock_wall(void)
{
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    return nanoseconds_of(now);
}

#endif
