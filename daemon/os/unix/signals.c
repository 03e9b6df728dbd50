#include "os/signals.h"

#include <errno.h>
#include <signal.h>
#include <stdatomic.h>
#include <unistd.h>

static void (*wake_up)(void *context);
static void *wake_context;
static atomic_bool wants_stop, was_hung_up;

static void on_signal(int number)
{
    int code = errno;
    *(number == SIGHUP ? &was_hung_up : &wants_stop) = true;
    wake_up(wake_context);
    errno = code;
}

static void handle(int number, void (*handler)(int))
{
    sigaction(number, &(struct sigaction){ .sa_handler = handler, .sa_flags = SA_RESTART }, NULL);
}

void signals_catch(void (*wake)(void *context), void *context)
{
    wake_up = wake;
    wake_context = context;
    handle(SIGINT, on_signal);
    handle(SIGTERM, on_signal);
}

void signals_release(void)
{
    handle(SIGINT, SIG_DFL);
    handle(SIGTERM, SIG_DFL);
    handle(SIGHUP, SIG_IGN);
}

bool signals_want_stop(void)
{
    return wants_stop;
}

void signals_send_stop(void)
{
    kill(getpid(), SIGTERM);
}

void signals_catch_hangup(void)
{
    handle(SIGHUP, on_signal);
}

bool signals_take_hangup(void)
{
    return atomic_exchange(&was_hung_up, false);
}

void signals_ignore_broken_pipes(void)
{
    handle(SIGPIPE, SIG_IGN);
}
