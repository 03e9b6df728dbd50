/* The system's clocks, in nanoseconds. Outside os/, tell the time with base/clock.h. */
#ifndef OS_CLOCK_H
#define OS_CLOCK_H
#include <stdint.h>

#define MILLISECOND INT64_C(1000000)
#define SECOND INT64_C(1000000000)
#define NEVER INT64_MAX /* As a deadline, or as a timeout. */

int64_t system_steady_time(void);
int64_t system_wall_time(void);

/* Time spent computing. */
int64_t thread_cpu_time(void);
int64_t process_cpu_time(void);

#endif
