/* The disk cache's files: bytes by key, checked when read, and kept within a limit by dropping
 * those that were used longest ago. A failure is only a miss. Processes may share a folder, and
 * files in it that are not ours are left alone. Threads: one. */
#ifndef CLIENT_SHELF_H
#define CLIENT_SHELF_H
#include "client/support.h"
#include "client/transport.h"

struct shelf {
    struct text folder;
    uint64_t limit;
    uint64_t used; /* As of the last count, with what has been put since. */
    bool is_counted;
};

/* Gives a block to free, which the reply's body lies in; or NULL. */
void *atlasd_shelf_get(const struct shelf *shelf, const char *key, size_t limit,
                       struct reply *reply);
void atlasd_shelf_put(struct shelf *shelf, const char *key, const char *body, size_t size);

#endif
