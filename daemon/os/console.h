/* The standard streams, and leaving the terminal. */
#ifndef OS_CONSOLE_H
#define OS_CONSOLE_H
#include <stdbool.h>
#include <stdint.h>

enum { CONSOLE_OUTPUT = 1, CONSOLE_ERRORS = 2 }; /* Their descriptors. */

/* Opens the null device for any of the three that is closed, so that no file of ours gets one. */
void console_fill(void);
bool console_is_terminal(int fd);
bool console_is_journal(int fd); /* Whether it goes to the system's log, which others may read. */

/* For the log, which is written under any lock. The first appends standard error to a file, and
 * sets errno. The second moves that file to `old_path` and starts it anew, if it is full. */
bool console_send_errors(const char *path);
void console_rotate_errors(const char *path, const char *old_path, int64_t limit);

/* Forks, so it must come before any thread. The child still has the caller's output. The parent
 * returns once the child has called background_finish, or has ended. */
struct background {
    enum { BACKGROUND_FAILED, BACKGROUND_CHILD, BACKGROUND_STARTED, BACKGROUND_ENDED } outcome;
    int status; /* FAILED: an errno value. ENDED: the exit status, or minus a signal. */
};
struct background background_begin(void);
void background_finish(void); /* Lets go of standard input and output, and of the parent. */

#endif
