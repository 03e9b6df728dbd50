#include "command/signals.h"

#include <errno.h>
#include <signal.h>

static struct workers *running;
static atomic_bool was_signalled, was_hung_up;

static void on_signal(int number)
{
    int code = errno;
    *(number == SIGHUP ? &was_hung_up : &was_signalled) = true;
    workers_wake_owner(running);
    errno = code;
}

static void handle(int number, void (*handler)(int))
{
    sigaction(number, &(struct sigaction){ .sa_handler = handler, .sa_flags = SA_RESTART }, NULL);
}

void old_signals_catch(struct workers *workers)
{
    running = workers;
    handle(SIGINT, on_signal);
    handle(SIGTERM, on_signal);
}

void old_signals_catch_hangup(void)
{
    handle(SIGHUP, on_signal);
}

void old_signals_release(void)
{
    handle(SIGINT, SIG_DFL);
    handle(SIGTERM, SIG_DFL);
    handle(SIGHUP, SIG_IGN);
}

bool must_stop(void)
{
    return was_signalled;
}

bool take_hangup(void)
{
    return atomic_exchange(&was_hung_up, false);
}
