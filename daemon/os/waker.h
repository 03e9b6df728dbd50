/* Sleeping until there is something to read, another thread calls, or time is up. */
#ifndef OS_WAKER_H
#define OS_WAKER_H
#include <stdbool.h>
#include <stddef.h>

#include "os/clock.h"

struct waker {
    int fd; /* Readable from waker_wake until waker_reset. */
    int write_fd;
};

bool waker_open(struct waker *waker); /* Sets errno. */
void waker_close(struct waker *waker);
void waker_wake(const struct waker *waker); /* Any thread, or a signal handler. */
void waker_reset(const struct waker *waker);

enum { MAX_WAITED = 8 };

/* Gives bit N for each of `fds` that is ready, or 0 after the timeout or a signal. A descriptor of
 * -1 is passed over. */
unsigned wait_readable(const int *fds, size_t count, int64_t timeout);

#endif
