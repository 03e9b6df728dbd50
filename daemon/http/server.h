/* The HTTP server. One thread has all the connections. It reads snapshots and never waits: a
 * request that needs a build is suspended, and so are a stream with nothing to send, and a request
 * whose answer is slow to write, while a worker writes it. */
#ifndef HTTP_SERVER_H
#define HTTP_SERVER_H
#include "engine/engine.h"

struct server;

struct server_options {
    const char *listen;     /* HOST:PORT, where port 0 picks a free one. */
    const char *token_file; /* NULL for the default one. */
    int spare_ports;        /* How many of the next ones will do, if the port is taken. */
    bool expects_browser;
};

/* The engine must outlive the server. `POST /v1/stop` calls signals_send_stop. */
struct server *server_start(struct engine *engine, struct server_options options,
                            struct error *err);
void server_stop(struct server *server); /* Ends open streams. */

const char *server_url(const struct server *server);
/* With `expects_browser`: the dashboard, for this user's browser. It does not hold the token. */
const char *server_browser_url(const struct server *server);

/* Lines to show after `listening on`, for the caller to free: "" if no token is needed. They hold
 * the token, unless they are bound for a log. */
char *server_invitation(const struct server *server, bool is_for_log);

#endif
