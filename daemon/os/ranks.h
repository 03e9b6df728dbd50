/* The order of all the daemon's locks. A thread may take a lock only if it stands lower in this
 * list than every lock that the thread holds, so it never holds two of one rank. */
#ifndef OS_RANKS_H
#define OS_RANKS_H
#include <stdbool.h>

enum lock_rank {
    /* These may be held while the disk is used, so the HTTP thread takes none of them. */
    RANK_EDITS,          /* http/edits.c: reading and rewriting their file. */
    RANK_INDEX_WRITER,   /* store/index.c: a transaction. */
    RANK_EXPORT_FOLDER,  /* export/folder.c */
    RANK_SHIPMENT,       /* export/shipment.c */
    RANK_RENDITION_LOAD, /* render/: making a rendition's pixels again. */
    RANK_DECODING,       /* render/: renditions that finish together. */
    RANK_INDEX_READER,   /* store/index.c */
    RANK_STORE_FILES,    /* store/store.c: renaming or removing an object's file. */

    /* The HTTP thread may wait for any from here on, so the disk is not used under them. */
    RANK_STREAMS,    /* http/streams.c */
    RANK_HTTP_CACHE, /* http/cache.c */
    RANK_LIVE_PROFILES,
    RANK_ENGINE,
    RANK_CHANNEL,
    RANK_OBJECTS,
    RANK_RENDERER,
    RANK_ART_FILES, /* intake/art_file.c: where loose files lie. */
    RANK_STORE,
    RANK_WAITLISTS,
    RANK_CONNECTIONS, /* http/connections.c, where waiters are woken. */
    RANK_WORKERS,
    RANK_POOL,
    RANK_LEAF, /* Any lock under which nothing is called but the allocator and the log. */
    RANK_LOG,
    RANK_COUNT,
    FIRST_HTTP_RANK = RANK_STREAMS,
};

/* Of the calling thread. For os/ itself: the first three assert the order. */
void rank_enter(enum lock_rank rank);
void rank_leave(enum lock_rank rank);
void rank_enter_again(enum lock_rank rank); /* As waking from a condition does. */
bool rank_is_held(enum lock_rank rank);
bool ranks_allow_disk(void);

#endif
