/* What passes between the two threads: wishes one way, finished updates the other. */
#ifndef CLIENT_MODEL_MAILBOX_H
#define CLIENT_MODEL_MAILBOX_H
#include <stdatomic.h>

#include "client/model/update.h"

/* The last revision that the game took in. */
struct applied {
    uint64_t number; /* Counts them. */
    char revision[REVISION_SIZE];
    int64_t took_us;
};

/* What the network thread finds when it looks. */
struct orders {
    char *profile; /* To move to, for the finder to free; or NULL. */
    uint64_t sync; /* The number of the latest atlasd_sync call. */
    bool closing;
    bool backed_up; /* The game has stopped polling, and changes should not pile up any further. */
};

struct mailbox {
    struct transport *transport; /* To wake the network thread. */
    atomic_bool has_updates;
    struct wakeup arrived;
    struct lock lock; /* Guards the rest. */
    struct update_queue updates;
    size_t backlog; /* The weight of the changes among them. */
    struct orders orders;
    struct applied applied;
    bool applying_wakes;
    struct wish *first_wish, *last_wish;
};

void atlasd_mailbox_init(struct mailbox *mailbox, struct transport *transport);
void atlasd_mailbox_free(struct mailbox *mailbox);

/* The game's thread. A wish that is still in the box keeps its place. */
void atlasd_mailbox_wish(struct mailbox *mailbox, struct wish *wish);
void atlasd_mailbox_profile(struct mailbox *mailbox, char *profile); /* Takes it. */
uint64_t atlasd_mailbox_sync(struct mailbox *mailbox); /* Returns the call's number. */
void atlasd_mailbox_applied(struct mailbox *mailbox, const struct update *update);
void atlasd_mailbox_close(struct mailbox *mailbox);
void atlasd_mailbox_collect(struct mailbox *mailbox, struct update_queue *queue); /* Appends. */
bool atlasd_mailbox_wait(struct mailbox *mailbox, int timeout_ms);

/* The network thread. */
struct orders atlasd_mailbox_orders(struct mailbox *mailbox);
/* Also says whether the next one is worth a wake. */
struct applied atlasd_mailbox_last_applied(struct mailbox *mailbox, bool next_wakes);
struct wish *atlasd_mailbox_next_wish(struct mailbox *mailbox); /* The oldest, or NULL. */
void atlasd_mailbox_deliver(struct mailbox *mailbox, struct update *update); /* Takes it. */

#endif
