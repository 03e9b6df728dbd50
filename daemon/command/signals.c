#include "command/signals.h"

#include <signal.h>

static struct workshop *running;
static atomic_bool was_signalled;

static void on_stop_signal(int number)
{
    (void)number;
    was_signalled = true;
    workshop_wake(running);
}

static void handle_stop_signals(void (*handler)(int))
{
    const struct sigaction action = { .sa_handler = handler, .sa_flags = SA_RESTART };
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
}

void signals_catch(struct workshop *shop)
{
    running = shop;
    handle_stop_signals(on_stop_signal);
}

void signals_release(void)
{
    handle_stop_signals(SIG_DFL);
}

bool must_stop(void)
{
    return was_signalled;
}
