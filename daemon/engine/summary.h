/* A few lines by which a person can check what became of their folders. Any thread. */
#ifndef ENGINE_SUMMARY_H
#define ENGINE_SUMMARY_H
#include "engine/engine.h"

/* Each gives a new array of texts. */

/* Of snapshots by profile: what each holds, what ships twice, and hints. */
json_t *summary_of_profiles(const struct map *snapshots);

/* Takes over those lines, and adds the config and what was passed over. */
json_t *summary_of_all(const struct engine_state *state, json_t *profile_lines);

#endif
