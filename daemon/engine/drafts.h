/* Builds the atlases that clients are waiting for, ahead of a profile's first snapshot.
 * Owner thread.
 *
 * A draft is a second target, for those atlases alone. The profile's own target shares its
 * renditions and takes over its layouts, so the first snapshot has the same pages. */
#ifndef ENGINE_DRAFTS_H
#define ENGINE_DRAFTS_H
#include "engine/target.h"
#include "intake/read_ahead.h"

struct drafts {
    struct targets *targets;
    struct intake *intake;
    struct read_ahead read_ahead;
    struct map *by_profile;
};

void drafts_init(struct drafts *drafts, struct targets *targets, struct intake *intake);
void drafts_clear(struct drafts *drafts); /* After the workers have stopped. */

/* Starts, plans and ends them. Call it before the catalog's stale names are taken, and then call
 * schedule_step. Gives when to call again (clock_steady), unless something happens first. */
int64_t drafts_plan(struct drafts *drafts);
void drafts_offer(struct drafts *drafts); /* After that. Puts what is built on the channels. */

#endif
