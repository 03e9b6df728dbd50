/* The server, as its routes see it. Private to http/. */
#ifndef HTTP_CONTEXT_H
#define HTTP_CONTEXT_H
#include "engine/engine.h"
#include "http/cache.h"
#include "http/library.h"
#include "http/token.h"

enum { STATUS_LIMIT = 600 };

/* Only `answers` and `ticket_deadline` change once it has started. */
struct server {
    struct engine *engine;
    struct MHD_Daemon *daemon;
    struct sockaddr_storage address;
    char *url, *browser_url;
    struct token token;
    size_t token_length;
    struct token ticket;
    int64_t ticket_deadline; /* clock_steady; 0 if there is none to redeem. */
    bool needs_token;        /* For this whole run. A later config can ask for it too. */
    struct connections *connections;
    struct streams *streams;
    struct cache *cache;
    struct trials *trials;
    struct lock edits_lock;
    int64_t started_at;                  /* clock_wall */
    atomic_size_t answers[STATUS_LIMIT]; /* By status. */
};

#endif
