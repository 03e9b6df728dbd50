/* A client as the game's thread sees it. */
#ifndef CLIENT_GAME_GAME_H
#define CLIENT_GAME_GAME_H
#include "client/model/mailbox.h"

/* All zero is empty. See cache.h. */
struct cache {
    size_t bytes;    /* Of all textures. */
    bool may_shrink; /* A texture has come, or lost a holder, since the last trim. */
    struct atlasd_atlas *oldest, *newest; /* By when a hold was last taken or given back. */
    struct load *loads, *last_load;       /* Calls that have yet to hear how they ended. */
};

struct atlasd_client {
    bool has_etc2;                 /* The device lists it. */
    struct atlasd_options options; /* Without its strings. */
    struct transport *transport;
    struct registry registry;
    struct mailbox mailbox;
    struct session *session; /* Only net/ can see into it. */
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

#endif
