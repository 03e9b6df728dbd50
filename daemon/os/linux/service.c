#include "os/service.h"

#include <inttypes.h>
#include <stdio.h>
#ifdef HAVE_SYSTEMD
#include <systemd/sd-daemon.h>
#endif

#include "os/clock.h"

static void notify(const char *state, const char *detail)
{
#ifdef HAVE_SYSTEMD
    sd_notifyf(0, "%s%s", state, detail);
#else
    (void)state, (void)detail;
#endif
}

void service_ready(const char *url)
{
    notify("READY=1\nSTATUS=listening on ", url);
}

void service_reloading(void)
{
    char now[24];
    snprintf(now, sizeof now, "%" PRId64, system_steady_time() / 1000);
    notify("RELOADING=1\nMONOTONIC_USEC=", now);
}

void service_stopping(void)
{
    notify("STOPPING=1", "");
}
