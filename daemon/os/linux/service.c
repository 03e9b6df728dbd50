#include "os/service.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#ifdef HAVE_SYSTEMD
#include <systemd/sd-daemon.h>
#endif

#include "os/clock.h"
#include "os/console.h"
#include "os/fs.h"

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

/* systemd names the journal's stream by device and inode. */
bool service_keeps_output(void)
{
    const char *journal = getenv("JOURNAL_STREAM");
    struct fs_info info;
    if (!journal || !fs_info(CONSOLE_OUTPUT, &info))
        return false;
    char output[48];
    snprintf(output, sizeof output, "%" PRIu64 ":%" PRIu64, info.device,
             (uint64_t)info.stamp.inode);
    return strcmp(journal, output) == 0;
}
