/* A host's addresses. A name is looked up on a thread that nobody waits for, since a lookup cannot
 * be broken off. Threads: the transport's. */
#ifndef CLIENT_IO_HOST_H
#define CLIENT_IO_HOST_H
#include "client/io/socket.h"

/* Set the first two, and zero the rest. */
struct host {
    const char *name;
    int port;
    struct addresses known; /* In the order to try them. Empty it to have them found again. */
    struct lookup *lookup;
};

/* Never blocks. Returns what went wrong, or NULL; then if none is known yet, ask again soon. */
const char *atlasd_host_resolve(struct host *host);
void atlasd_host_free(struct host *host);

#endif
