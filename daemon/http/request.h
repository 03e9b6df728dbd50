/* One request, and the server as its routes see it. Private to http/. */
#ifndef HTTP_REQUEST_H
#define HTTP_REQUEST_H
#include <microhttpd.h>

#include "http/cache.h"
#include "http/server.h"
#include "http/token.h"

enum { STATUS_LIMIT = 600 };

struct server {
    struct engine *engine;
    struct MHD_Daemon *daemon;
    struct sockaddr_storage address;
    char *url;
    struct token token;
    size_t token_length;
    bool needs_token; /* For this whole run. A later config can ask for it too. */
    struct connections *connections;
    struct streams *streams;
    struct cache *cache;
    struct ready *ready;
    struct pool *aside;                  /* For slow routes. */
    int64_t started_at;                  /* clock_wall */
    atomic_size_t answers[STATUS_LIMIT]; /* By status. */

    pthread_mutex_t park_lock;
    struct request *parked;
    atomic_bool is_stopping;
};

/* What is read in one pass when a request arrives. NULL where absent. */
struct headers {
    const char *host, *origin, *authorization, *cookie, *forwarded;
    const char *if_none_match, *range, *if_range, *last_event_id;
    const char *content_length;
    const char *token_argument, *format_argument, *atlases_argument;
};

enum credential { CREDENTIAL_NONE, CREDENTIAL_COOKIE, CREDENTIAL_TOKEN };

enum peer { PEER_UNASKED, PEER_TRUSTED, PEER_OTHER_USER };

struct request {
    struct waiter waiter;
    struct server *server;
    struct MHD_Connection *connection;
    int socket;
    enum peer peer; /* Looked up once for the connection, if it matters. */

    /* From here on, it is zeroed for each of the connection's requests. */
    struct headers headers;
    size_t body_size;
    enum credential credential;
    bool has_headers, has_waited, is_head, needs_post, earns_cookie, stops_daemon;
    const char *origin; /* Of a web page that may read the answer; or NULL. */

    /* Set for a route below /v1/p/{profile}/. */
    struct channel *channel;
    struct snapshot *snapshot;

    unsigned status; /* Once it is answered. */
    uint64_t sync;

    /* While it is set aside, its route runs on a worker, which leaves any response here. */
    bool is_aside;
    struct job job;
    const char *path;
    struct MHD_Response *response;

    struct stream *stream;

    /* Under the server's park_lock: */
    bool is_parked, was_woken, is_abandoned;
    struct request *prev, *next;
};

enum outcome {
    OUTCOME_ANSWERED,
    OUTCOME_WAITING, /* The request's waiter is on a list. The route runs again when it is woken. */
    OUTCOME_SLOW,    /* Its cost grows with the project. The route runs again, set aside. */
    OUTCOME_BROKEN,  /* No answer could be queued, so the connection is closed. */
};

void request_init(struct request *request, struct server *server,
                  struct MHD_Connection *connection);
void request_read_headers(struct request *request);
/* Once it is answered, so that a slow reader keeps no profile alive. A stream keeps its channel. */
void request_leave_profile(struct request *request);
void request_reset(struct request *request); /* Ends it, ready for the connection's next. */

/* Suspends the connection until the waiter is woken. False if that has happened already, or the
 * server is stopping. Only from the access handler. */
bool request_park(struct request *request);
/* Suspends the connection until the job has run on a worker, and resumed it. False if the server is
 * stopping. Only from the access handler. */
bool request_set_aside(struct request *request, void (*run)(struct job *job));
void request_wake(struct request *request);
void requests_wake_all(struct server *server);
/* Marks and wakes those whose client has left, which libmicrohttpd does not notice. */
void requests_wake_abandoned(struct server *server);

const char *request_argument(const struct request *request, const char *name); /* Or NULL. */

/* The names in `atlases=`, as the keys of a map to release; NULL without that argument. */
struct map *request_atlases(const struct request *request);

#endif
