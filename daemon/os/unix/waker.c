#include "os/waker.h"

#include <assert.h>
#include <errno.h>
#include <unistd.h>

#include "os/unix/unix.h"

void waker_close(struct waker *waker)
{
    if (waker->write_fd != waker->fd)
        close(waker->write_fd);
    close(waker->fd);
}

/* Eight bytes suit both a pipe and an eventfd. A write fails only if a wake is there already. */
void waker_wake(const struct waker *waker)
{
    int code = errno;
    if (write(waker->write_fd, &(uint64_t){ 1 }, sizeof(uint64_t)) < 0)
        errno = code;
}

void waker_reset(const struct waker *waker)
{
    uint64_t wakes[64];
    while (read(waker->fd, wakes, sizeof wakes) == sizeof wakes)
        continue;
}

unsigned wait_readable(const int *fds, size_t count, int64_t timeout)
{
    assert(count <= MAX_WAITED);
    struct pollfd sources[MAX_WAITED];
    for (size_t i = 0; i < count; i++)
        sources[i] = (struct pollfd){ .fd = fds[i], .events = POLLIN };
    backend_poll(sources, (nfds_t)count, timeout < 0 ? 0 : timeout);
    unsigned ready = 0;
    for (size_t i = 0; i < count; i++)
        ready |= sources[i].revents ? 1U << i : 0;
    return ready;
}
