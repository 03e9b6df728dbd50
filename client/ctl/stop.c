/* Stopping the daemon, and waiting until another could take its place. */
#include <stdlib.h>

#include "client/ctl/atlasctl.h"
#include "client/io/clock.h"

enum { PATIENCE_MS = 60000, PAUSE_MS = 5, HTTP_BAD_GATEWAY = 502 };

/* The daemon gives up its port first and its store last. */
static bool has_gone(const char *url, long long pid)
{
    if (url_loopback_port(url) && daemon_is_running(pid))
        return false;
    long status = probe_status(url);
    return status == 0 || status == HTTP_BAD_GATEWAY;
}

static int wait_until_gone(const char *url, long long pid)
{
    int64_t deadline = atlasd_deadline(PATIENCE_MS);
    while (!has_gone(url, pid)) {
        if (atlasd_time_left(deadline) == 0)
            return complain("the daemon was told to stop, but is still there after a minute", NULL);
        pause_for(PAUSE_MS);
    }
    return EXIT_SUCCESS;
}

int command_stop(const struct invocation *invocation)
{
    struct probe result = probe(invocation->url, "/v1/stop", true);
    int status = json_is_true(json_object_get(result.answer, "stopping"))
                     ? wait_until_gone(invocation->url, number_at(result.answer, "pid"))
                     : complain(result.trouble.message, NULL);
    json_decref(result.answer);
    return status;
}
