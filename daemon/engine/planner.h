/* Turns a target's stale names into a round of tasks. Owner thread. */
#ifndef ENGINE_PLANNER_H
#define ENGINE_PLANNER_H
#include "engine/target.h"

/* Plans a round for what is stale. Call it for every target with the same *decodings, clear that
 * map, and then call schedule_step: so a source is decoded once. False if there is more to plan,
 * for which it is to be called again soon. */
bool planner_step(struct target *target, const struct project *project, uint64_t sync,
                  struct map **decodings);

#endif
