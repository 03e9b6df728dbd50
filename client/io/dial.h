/* Making one connection. The host's addresses are raced, each starting a little after the one
 * before, so that a dead one costs little (RFC 8305). */
#ifndef CLIENT_IO_DIAL_H
#define CLIENT_IO_DIAL_H
#include "client/io/host.h"

enum { CONNECT_SECONDS = 5 };

/* All zero is at rest. */
struct dial {
    struct addresses addresses; /* Empty until the host's are known. */
    intptr_t attempts[MAX_ADDRESSES];
    int started;
    int64_t next_at, give_up_at;
    bool is_refused;     /* By every address. */
    const char *failure; /* Set once it has failed, for that or another reason. */
};

void atlasd_dial_start(struct dial *dial);
void atlasd_dial_stop(struct dial *dial);

/* Appends to the watches. Returns how long to wait at most. */
int atlasd_dial_watch(const struct dial *dial, struct watch *watches, int *count);

/* Given the watches that it appended, if any. Returns the socket once one has connected, and else
 * NO_SOCKET. */
intptr_t atlasd_dial_advance(struct dial *dial, struct host *host, const struct watch *watches,
                             int count);

#endif
