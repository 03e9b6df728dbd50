#include "client/io/dial.h"

#ifndef ATLASD_NO_NETWORK
#include "client/io/clock.h"

enum { HEAD_START_MS = 200, LOOKUP_CHECK_MS = 2 };

void atlasd_dial_start(struct dial *dial)
{
    *dial = (struct dial){ .give_up_at = atlasd_deadline(CONNECT_SECONDS * 1000) };
}

void atlasd_dial_stop(struct dial *dial)
{
    for (int i = 0; i < dial->started; i++)
        atlasd_socket_close(&dial->attempts[i]);
    dial->started = 0;
}

int atlasd_dial_watch(const struct dial *dial, struct watch *watches, int *count)
{
    if (dial->addresses.count == 0)
        return LOOKUP_CHECK_MS;
    for (int i = 0; i < dial->started; i++)
        if (dial->attempts[i] != NO_SOCKET)
            watches[(*count)++] = (struct watch){ .id = dial->attempts[i], .is_for_writing = true };
    return atlasd_sooner(atlasd_time_left(dial->give_up_at), dial->started < dial->addresses.count
                                                                 ? atlasd_time_left(dial->next_at)
                                                                 : ATLASD_FOREVER);
}

/* The winner's address is the first to be tried next time. */
static intptr_t take_winner(struct dial *dial, struct host *host, int index)
{
    intptr_t winner = dial->attempts[index];
    dial->attempts[index] = NO_SOCKET;
    host->known = dial->addresses;
    host->known.at[0] = dial->addresses.at[index];
    host->known.at[index] = dial->addresses.at[0];
    atlasd_dial_stop(dial);
    return winner;
}

static bool is_among_ready(intptr_t id, const struct watch *watches, int count)
{
    for (int i = 0; i < count; i++)
        if (watches[i].id == id)
            return watches[i].is_ready;
    return false;
}

intptr_t atlasd_dial_advance(struct dial *dial, struct host *host, const struct watch *watches,
                             int count)
{
    if (dial->addresses.count == 0) {
        dial->failure = atlasd_host_resolve(host);
        dial->addresses = host->known;
    }
    int under_way = 0;
    for (int i = 0; i < dial->started; i++) {
        if (is_among_ready(dial->attempts[i], watches, count)) {
            if (atlasd_socket_is_connected(dial->attempts[i]))
                return take_winner(dial, host, i);
            atlasd_socket_close(&dial->attempts[i]);
        }
        under_way += dial->attempts[i] != NO_SOCKET;
    }
    while (dial->started < dial->addresses.count &&
           (under_way == 0 || atlasd_time_left(dial->next_at) == 0)) {
        intptr_t id = atlasd_socket_connect(&dial->addresses.at[dial->started], host->port);
        dial->attempts[dial->started++] = id;
        dial->next_at = atlasd_deadline(id == NO_SOCKET ? 0 : HEAD_START_MS);
        under_way += id != NO_SOCKET;
    }
    dial->is_refused = dial->started > 0 && under_way == 0;
    if (dial->is_refused)
        dial->failure = "no connection could be made";
    else if (!dial->failure && atlasd_time_left(dial->give_up_at) == 0)
        dial->failure =
            dial->started ? "connecting timed out" : "looking the host's name up timed out";
    if (dial->failure)
        host->known.count = 0; /* It may have moved. */
    return NO_SOCKET;
}
#endif
