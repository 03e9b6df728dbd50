/* How many connections there may be, for how long, and which of them are suspended.
 *
 * A connection is waiting (for its client to send a whole request), busy (with an admitted request)
 * or a stream. Busy ones and streams each have their own limit, past which a request is refused.
 * Together they leave room, so a newcomer can always take the place of the one that has waited
 * longest, and nobody hangs in the backlog. */
#ifndef HTTP_CONNECTIONS_H
#define HTTP_CONNECTIONS_H
#include "http/request.h"

/* The limits follow from the number of files that the process may open. */
struct connections *connections_start(struct server *server, struct error *err);
/* Resumes all that are suspended, and suspends no more. Both accept NULL. */
void connections_stop(struct connections *connections);
void connections_free(struct connections *connections); /* Once all are closed. */
bool connections_are_stopping(const struct connections *connections);

struct connection_limits {
    int open, busy, streams;
};
struct connection_limits connections_limits(const struct connections *connections);

enum { IDLE_SECONDS = 600 };

/* The rest is for the HTTP thread. A connection owns one request, which it reuses. */
struct request *connection_open(struct connections *connections, struct MHD_Connection *handle);
void connection_close(struct request *request);

void connection_hear_request(struct request *request);  /* Its first line has come. */
bool connection_become_busy(struct request *request);   /* False past the limit. */
bool connection_become_stream(struct request *request); /* Likewise. It must be busy. */
void connection_end_request(struct request *request);

/* These two suspend it, and so are only for libmicrohttpd's access handler and content readers.
 * They give false, and do nothing, if the server is stopping. */

/* Until the request's waiter is woken, the client leaves, or up to a second after the deadline,
 * which is by clock_steady. False too if the waiter has been woken already. */
bool connection_park(struct request *request, int64_t deadline);
/* Until `work` has run on a worker. */
bool connection_set_aside(struct request *request, void (*work)(struct request *request));

#endif
