/* The transport that speaks HTTP, by one of the carriers in carrier.h. */
#ifndef CLIENT_IO_HTTP_H
#define CLIENT_IO_HTTP_H
#include "client/io/transport.h"

/* A NULL url is the default one. Connects to nothing yet. */
struct transport *atlasd_http_open(const char *url, struct atlasd_error *error);

#endif
