/* Decides which work runs when, so that a slow file holds up no other save. Owner thread.
 *
 * Each save starts a round of its own, beside those that are running. An atlas has one builder, and
 * the task that is done rendering first gets it. The other is set aside: it leaves its round, goes
 * on rendering, and is then arranged in a round of its own, less what has been saved again since.
 */
#ifndef ENGINE_SCHEDULE_H
#define ENGINE_SCHEDULE_H
#include "engine/target.h"

/* Launches what is planned or can go on. Gives when to call again (clock_steady), unless a worker
 * reports first. Once the workers are stopping it launches everything, so that all work ends. */
int64_t schedule_step(struct targets *all);

uint64_t schedule_synced(const struct target *target); /* The last sync that is all published. */

/* After the workers have stopped. */
void schedule_drop_all(struct targets *all);

#endif
