/* One request, as its route sees it. Private to http/. */
#ifndef HTTP_REQUEST_H
#define HTTP_REQUEST_H
#include "http/context.h"

/* What is read when a request arrives. NULL where absent. */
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
    bool keeps_body; /* Its route reads it. */
    struct buffer body;
    enum credential credential;
    bool has_headers, is_head, is_post, earns_cookie, stops_daemon;
    const char *methods; /* That its route takes, as the header Allow lists them. */
    const char *origin;  /* Of a web page that may read the answer; or NULL. */

    /* Set for a route below /v1/p/{profile}/. */
    struct channel *channel;
    struct snapshot *snapshot;

    const char *path;
    uint64_t sync;
    json_t *held;      /* An answer that waits for the sync. */
    bool is_aside;     /* Its route is running on a worker. */
    bool is_abandoned; /* Its client has left, or it cannot be answered. */

    /* Once it is answered: */
    unsigned status;
    struct MHD_Response *response; /* Until it is sent. */
    struct stream *stream;
};

enum outcome {
    OUTCOME_ANSWERED,
    OUTCOME_WAITING, /* The request's waiter is on a list. The route runs again when it is woken. */
    OUTCOME_SLOW,    /* Its cost grows with the project. The route runs again, set aside. */
    OUTCOME_BROKEN,  /* No answer could be made, so the connection is closed. */
};

void request_read_headers(struct request *request);
/* Once it is answered, so that a slow reader keeps no profile alive. A stream keeps its channel. */
void request_leave_profile(struct request *request);
void request_reset(struct request *request); /* Ends it, ready for the connection's next. */

/* Whether all that was written before its first call is published. If not, the request is woken. */
bool request_has_synced(struct request *request);

const char *request_argument(const struct request *request, const char *name); /* Or NULL. */

/* The names in `atlases=`, as the keys of a map to release; NULL without that argument. */
struct map *request_atlases(const struct request *request);

#endif
