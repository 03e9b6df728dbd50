/* The clock that retries, back-off and stall limits run on. It never jumps back. */
#ifndef CLIENT_IO_CLOCK_H
#define CLIENT_IO_CLOCK_H
#include "client/atlasd.h"

int64_t atlasd_now(void); /* In milliseconds. */
int64_t atlasd_now_us(void);

/* For tests, while no client is open: puts another clock in the place of the system's. A thread
 * that is asleep sees it move only once it is woken. */
void atlasd_clock_set(int64_t (*now_us)(void));

/* From a timeout to a time on that clock, and back. Both keep ATLASD_FOREVER as it is. */
int64_t atlasd_deadline(int timeout_ms);
int atlasd_time_left(int64_t deadline);

/* The shorter of two timeouts, either of which may be ATLASD_FOREVER. */
static inline int atlasd_sooner(int a, int b)
{
    return a < 0 || (b >= 0 && b < a) ? b : a;
}

#endif
