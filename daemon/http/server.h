/* The HTTP server. Its threads read snapshots and never wait for a build: a request that needs one
 * is suspended. */
#ifndef HTTP_SERVER_H
#define HTTP_SERVER_H
#include "build/builder.h"

struct server;

/* `address` is HOST:PORT, where port 0 picks a free one. The builder must outlive the server. */
struct server *server_start(struct builder *builder, const char *address, struct error *err);
void server_stop(struct server *server); /* Ends open streams. */

const char *server_url(const struct server *server);

#endif
