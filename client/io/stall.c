#include "client/io/stall.h"

#include <stdlib.h>

#include "client/io/routes.h"

enum {
    STALL_MS = 15000, /* Also the longest time between the daemon's heartbeats. */
    MAX_STALL_MS = 60 * 60 * 1000,
};

int atlasd_stall_ms(void)
{
    const char *text = getenv("ATLASD_STALL_MS");
    long given = text ? strtol(text, NULL, 10) : 0;
    return given <= 0 ? STALL_MS : given < MAX_STALL_MS ? (int)given : MAX_STALL_MS;
}

int atlasd_silence_allowed(const struct request *request, bool is_answering, int stall_ms)
{
    if (!is_answering)
        return request->patience ? stall_ms * request->patience : ATLASD_FOREVER;
    /* Two heartbeats, and time for the second to arrive. */
    bool is_stream = atlasd_route_kind(request->path) == ROUTE_EVENTS;
    return is_stream ? 2 * stall_ms + stall_ms / 3 : stall_ms;
}
