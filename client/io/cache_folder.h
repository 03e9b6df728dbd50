/* The disk cache's files: bytes by key, checked when read, and kept within a limit by dropping
 * those that were used longest ago. A failure is only a miss. Processes may share a folder, and
 * files in it that are not ours are left alone. Threads: one. */
#ifndef CLIENT_IO_CACHE_FOLDER_H
#define CLIENT_IO_CACHE_FOLDER_H
#include "client/io/text.h"
#include "client/io/transport.h"

struct cache_folder {
    struct text path;
    uint64_t limit;
    uint64_t used; /* As of the last count, with what has been put since. */
    bool is_counted;
};

/* Gives a block to free, which the reply's body lies in; or NULL. */
void *atlasd_cache_folder_get(const struct cache_folder *folder, const char *key, size_t limit,
                              struct reply *reply);
void atlasd_cache_folder_put(struct cache_folder *folder, const char *key, const char *body,
                             size_t size);

#endif
