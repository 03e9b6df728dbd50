/* Time, in nanoseconds, on clocks that a test can set. Any thread. */
#ifndef BASE_CLOCK_H
#define BASE_CLOCK_H
#include <time.h>

#include "os/clock.h"

int64_t clock_steady(void); /* For deadlines: it never goes back. */
int64_t clock_wall(void);   /* Since 1970, as files are stamped. */

/* The timeout that ends at a deadline: NEVER for NEVER, and 0 once it has passed. */
int64_t clock_until(int64_t deadline);

/* For tests. A clock that has been set stands still, until it is set to 0. */
void clock_set_steady(int64_t time);
void clock_set_wall(int64_t time);

#endif
