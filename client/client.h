/* A client as the game's thread sees it. */
#ifndef CLIENT_CLIENT_H
#define CLIENT_CLIENT_H
#include "client/cache.h"
#include "client/files.h"
#include "client/session.h"

struct atlasd_client {
    bool has_etc2;                 /* The device lists it. */
    struct atlasd_options options; /* Without its strings. */
    struct transport *transport;
    struct registry registry;
    struct mailbox mailbox;
    struct session *session;
    struct cache cache;
    struct atlasd_file *files_with_news; /* Some of their readers have yet to hear it. */

    struct update_queue held_back; /* By the upload budget. */
    bool has_chores;               /* The next poll has work even if nothing arrives. */
    bool in_callbacks, closing;
    uint64_t updates_applied;
    char revision[REVISION_SIZE]; /* The last that was wholly on show. */
    char latest[REVISION_SIZE];   /* The last that was applied, perhaps in part. */
    bool is_behind;               /* It was in part. */
    struct profile_info profile;
    struct problems problems;
    bool connected;
    struct atlasd_error trouble; /* Why not, once there is a reason. */
    uint64_t sync_asked, sync_answered;
    bool sync_succeeded;
};

/* Waits and polls until `finished` says so. False on timeout and inside a callback. */
bool atlasd_poll_until(struct atlasd_client *client, bool (*finished)(const void *subject),
                       const void *subject, int timeout_ms, struct atlasd_error *error);

#endif
