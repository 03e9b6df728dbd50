#include "tests/system/client_clock.h"

#include "client/game/game.h"
#include "client/io/clock.h"

static _Atomic int64_t time_us = 1000000;

static int64_t now_us(void)
{
    return time_us;
}

void client_clock_stop(void)
{
    atlasd_clock_set(now_us);
}

void client_clock_advance(struct atlasd_client *client, int milliseconds)
{
    time_us += (int64_t)milliseconds * 1000;
    client->transport->wake(client->transport);
}
