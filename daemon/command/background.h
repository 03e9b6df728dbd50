/* Leaving the terminal, the pid file, and telling a service manager how things stand. */
#ifndef COMMAND_BACKGROUND_H
#define COMMAND_BACKGROUND_H
#include "base/error.h"

/* Opens /dev/null for any of descriptors 0 to 2 that is closed, so that no file of ours gets one.
 */
void standard_streams_fill(void);

/* Forks, so it must come before any thread. Only the child returns, still with the caller's output,
 * and gets a descriptor for old_background_finish (-1 on failure). The parent exits with 0 at that
 * call, or with the child's status if the child ends first. */
int old_background_begin(struct error *err);
void old_background_finish(int parent); /* Lets go of standard input and output, and of the parent. */

bool descriptor_is_at(int fd, const char *path);

/* The file is locked for as long as the descriptor (-1 on failure) is open, which is what tells it
 * from a stale one. */
int pid_file_create(const char *path, struct error *err);
void pid_file_remove(const char *path, int fd);

/* These do nothing unless systemd, or the like, has set NOTIFY_SOCKET. */
void notify_ready(const char *url);
void notify_reloading(void);
void notify_stopping(void);

#endif
