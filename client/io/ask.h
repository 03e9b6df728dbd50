/* One request on the caller's thread. */
#ifndef CLIENT_IO_ASK_H
#define CLIENT_IO_ASK_H
#include "client/io/transport.h"

/* As atlasd_ask, but of any source. */
char *atlasd_ask_through(struct transport *transport, const char *route, int timeout_ms,
                         struct atlasd_error *error);

#endif
