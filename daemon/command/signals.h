/* SIGINT, SIGTERM and SIGHUP, for a command that runs until it is told to stop. */
#ifndef COMMAND_SIGNALS_H
#define COMMAND_SIGNALS_H
#include "base/workers.h"

/* Until old_signals_release, either one wakes the owner thread and makes must_stop true. */
void old_signals_catch(struct workers *workers);
void old_signals_release(void);
bool must_stop(void);

/* After old_signals_catch. SIGHUP wakes the owner too, and makes the next take_hangup true. Once
 * released, it is ignored. */
void old_signals_catch_hangup(void);
bool take_hangup(void);

#endif
