/* Requests from outside to stop (SIGINT, SIGTERM) and to reload (SIGHUP). On Windows, Ctrl-C,
 * Ctrl-Break and closing the console ask to stop. */
#ifndef OS_SIGNALS_H
#define OS_SIGNALS_H
#include <stdbool.h>

#ifdef _WIN32
#define SIGNALS_HELP "Ctrl-C and \"atlasctl stop\" stop it."
#else
#define SIGNALS_HELP "SIGHUP rereads the config and reopens the log; SIGTERM and SIGINT stop it."
#endif

/* Until signals_release, a request to stop makes signals_want_stop true and calls `wake`, which
 * must be fit for a signal handler. */
void signals_catch(void (*wake)(void *context), void *context);
void signals_release(void);
bool signals_want_stop(void);
void signals_send_stop(void); /* To this process, from any thread. */

/* After signals_catch. The end of standard input asks to stop: a pipe closes however the process at
 * its other end has ended. Sets errno. */
bool signals_stop_with_input(void);

/* After signals_catch. SIGHUP wakes too, and makes the next signals_take_hangup true. Once
 * released, it is ignored. */
void signals_catch_hangup(void);
bool signals_take_hangup(void);

void signals_ignore_broken_pipes(void);

#endif
