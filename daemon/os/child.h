/* Another run of this same program, for work that may have to be killed. One thread uses a child.
 * A call that fails sets errno: ETIMEDOUT if time ran out, and EPIPE if the child has gone. */
#ifndef OS_CHILD_H
#define OS_CHILD_H
#include <stdbool.h>
#include <stddef.h>

#include "os/clock.h"

struct child {
    int pid;
    int fd;                  /* Joined to its standard input and output. For wait_readable. */
    struct child_link *link; /* What else the back end needs. */
};

/* The arguments start with the program's name and end with NULL, and are plain words. It shares our
 * standard error, but does not get the terminal's Ctrl-C. */
bool child_start(struct child *child, const char *const *arguments);

/* Each moves all `size` bytes, within the timeout. */
bool child_write(struct child *child, const void *data, size_t size, int64_t timeout);
bool child_read(struct child *child, void *data, size_t size, int64_t timeout);

/* Closes its input, waits so long for it to exit, and then kills it. Gives its exit status, or
 * minus the signal that ended it. Call it once for each child that started. */
int child_end(struct child *child, int64_t timeout);

/* In the child, once. What it prints from then on goes nowhere, so as not to pass for a reply. */
struct parent {
    int fd;      /* For fs_read and fs_write. */
    int gone_fd; /* Readable if it writes or goes. -1 where the system ends the child with it. */
};
struct parent child_meet_parent(void);

#endif
