/* Sends a snapshot out: the objects that it names, and the change from the one before.
 * Owner thread. */
#ifndef PUBLISH_PUBLISH_H
#define PUBLISH_PUBLISH_H
#include "model/change.h"
#include "publish/channel.h"
#include "publish/objects.h"

struct publication {
    const struct snapshot *old; /* NULL before the first. */
    struct snapshot *new;
    const struct map *atlas_changes; /* By name. Empty for the first. */
    uint64_t revision;               /* The next that is free. */
    int64_t saved_at;                /* clock_wall, or 0. */
};

/* Sets the new snapshot's revisions and sums. Says whether it took the revision, which it does not
 * where a client would see no change. */
bool publish(struct objects *objects, struct channel *channel,
             const struct publication *publication);

void publish_end(struct objects *objects, const struct snapshot *last);

#endif
