/* Another run of this same program, for work that may have to be killed. One thread uses a child.
 * A call that fails sets errno: ETIMEDOUT if time ran out, and EPIPE if the child has gone. */
#ifndef OS_CHILD_H
#define OS_CHILD_H
#include <stdbool.h>
#include <stddef.h>

#include "os/clock.h"

struct child {
    int pid;
    int fd; /* Joined to its standard input and output. For wait_readable. */
};

/* The arguments start with the program's name and end with NULL. It shares our standard error,
 * but does not get the terminal's Ctrl-C. */
bool child_start(struct child *child, const char *const *arguments);

/* Each moves all `size` bytes, within the timeout. */
bool child_write(struct child *child, const void *data, size_t size, int64_t timeout);
bool child_read(struct child *child, void *data, size_t size, int64_t timeout);

/* Closes its input, waits so long for it to exit, and then kills it. Gives its exit status, or
 * minus the signal that ended it. Call it once for each child that started. */
int child_end(struct child *child, int64_t timeout);

#endif
