/* The standard streams, and leaving the terminal. */
#ifndef OS_CONSOLE_H
#define OS_CONSOLE_H
#include <stdbool.h>
#include <stdint.h>

enum console_stream { CONSOLE_OUTPUT, CONSOLE_ERRORS };

/* Before anything is printed. Both streams then pass bytes as they are, and a terminal takes them
 * for UTF-8. Either may be buffered. */
void console_init(void);

/* Opens the null device for any of the three that is closed, so that no file of ours gets one. */
void console_fill(void);
int console_fd(enum console_stream stream); /* For os/fs.h. */
bool console_is_terminal(enum console_stream stream);
/* Whether it goes to the system's log, which others may read. */
bool console_is_journal(enum console_stream stream);

/* For the log, which is written under any lock. The first appends standard error to a file, and
 * sets errno. The second moves that file to `old_path` and starts it anew, if it is full. */
bool console_send_errors(const char *path);
void console_rotate_errors(const char *path, const char *old_path, int64_t limit);
#define LOG_WAS_EMPTIED "The log was full and could not be moved aside, so it was emptied.\n"

/* Forks, or on Windows runs the command again up to this call, so it must come before any thread or
 * lasting effect. The child still has the caller's output. The parent returns once the child has
 * called console_send_errors and background_finish, or has ended. */
struct background {
    enum { BACKGROUND_FAILED, BACKGROUND_CHILD, BACKGROUND_STARTED, BACKGROUND_ENDED } outcome;
    int status; /* FAILED: an errno value. ENDED: the exit status, or minus a signal. */
};
struct background background_begin(void);
void background_finish(void); /* Lets go of standard input and output, and of the parent. */

#endif
