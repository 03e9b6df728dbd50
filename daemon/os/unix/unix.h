/* Between the code in this folder, which both back ends share, and linux/ or posix/. */
#ifndef OS_UNIX_H
#define OS_UNIX_H
#include <poll.h>
#include <pthread.h>
#include <stdbool.h>
#include <time.h>

#include "os/clock.h"

extern char **environ; /* NOLINT(readability-redundant-declaration): POSIX puts it in no header. */

static inline struct timespec timespec_of(int64_t time)
{
    return (struct timespec){ .tv_sec = time / SECOND, .tv_nsec = time % SECOND };
}

static inline int64_t nanoseconds_of(struct timespec time)
{
    return time.tv_sec * SECOND + time.tv_nsec;
}

/* As openat, but it fails if any part of the path is a symlink. */
int unix_open_step_by_step(int folder, const char *path, int flags);
void unix_set_flags(int fd); /* Closed on exec, and not blocking. */

/* Each back end has these. No timeout is negative. */
extern const int backend_search_flag; /* For open. */
int backend_open_without_symlinks(int folder, const char *path, int flags);
bool backend_copy(int fd, int source_fd);
int backend_poll(struct pollfd *fds, nfds_t count, int64_t timeout);
void backend_timed_wait(pthread_cond_t *condition, pthread_mutex_t *mutex, int64_t timeout);
bool backend_tune_listener(int socket);
void backend_note_program(const char *program);
const char *backend_program(void); /* For posix_spawnp. */

#endif
