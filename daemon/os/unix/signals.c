#include "os/signals.h"

#include <errno.h>
#include <pthread.h>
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

static void *await_end_of_input(void *unused)
{
    char ignored[64];
    for (ssize_t got = 1; got > 0 || (got < 0 && errno == EINTR);)
        got = read(STDIN_FILENO, ignored, sizeof ignored);
    /* A second request would cut the stopping short. */
    if (!wants_stop)
        signals_send_stop();
    return unused;
}

bool signals_stop_with_input(void)
{
    pthread_t thread;
    int code = pthread_create(&thread, NULL, await_end_of_input, NULL);
    if (!code)
        pthread_detach(thread);
    errno = code;
    return !code;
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
