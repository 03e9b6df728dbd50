#include "os/signals.h"

#include "command/command.h"

static void wake_owner(void *workers)
{
    workers_wake_owner(workers);
}

void stop_on_signals(struct workers *workers)
{
    signals_catch(wake_owner, workers);
}
