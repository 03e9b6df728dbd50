/* Updates that have been made and wait for their bytes, or for an update that they must follow.
 *
 * A failed download is first taken for a sign that the source has moved on, and is the session's
 * trouble. Once that has not helped twice in a row, a reply that is cut off is asked for again by
 * itself, so that a poor connection does not cost the downloads that did arrive. If that does not
 * help either, or the reply is wrong, the page or file is given up for this connection, and its
 * update goes on to atlasd_hold_back. Threads: the network thread. */
#ifndef CLIENT_NET_DOWNLOADS_H
#define CLIENT_NET_DOWNLOADS_H
#include "client/decode/workers.h"
#include "client/model/update.h"

struct downloads {
    struct transport *transport;
    struct decoder decoder;
    struct workers workers; /* For the session to tend. */
    void (*troubled)(void *context, const struct reply *reply, const char *message);
    void *context;
    struct update_queue pending;
    int pages_loading; /* First loads that are still downloading or decoding. */
    int bad_rounds;    /* Connections in a row that a download has ended. */
    bool round_is_bad;
    int stalls;             /* Among those rounds. Each doubles the wait for a busy daemon. */
    struct backlog retries; /* Requests that were cut off. */
    int64_t retry_at;
    bool has_given_up; /* On anything, in this connection. */
    /* The session's to set: the manifest is from the disk cache, so what that lacks just fails. */
    bool is_offline;
    struct atlasd_error setback; /* The last failure, until the session finds it mended. */
};

/* `troubled` and `context` are the caller's to set, and the rest must be zero. */
void atlasd_downloads_init(struct downloads *downloads, struct transport *transport,
                           struct pixel_pool *pool);
void atlasd_downloads_free(struct downloads *downloads); /* Once they are abandoned. */

void atlasd_downloads_start(struct downloads *downloads, struct update *update); /* Takes it. */

/* Whether to start on another page. Few run at once, so that priorities can still change the order
 * of the rest, and so that a patch finds a free connection. */
bool atlasd_downloads_have_room(const struct downloads *downloads);

/* Starts the retries that are due. Returns how long it is until the next. */
int atlasd_downloads_retry(struct downloads *downloads);

/* The next update that can be handed over, or NULL. */
struct update *atlasd_downloads_take(struct downloads *downloads);

void atlasd_downloads_drop_unwanted(struct downloads *downloads); /* First loads only. */
void atlasd_downloads_abandon(struct downloads *downloads); /* Cancels every request there is. */

#endif
