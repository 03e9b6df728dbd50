/* A few lines by which a person can check what became of their folders. Any thread. */
#ifndef BUILD_OVERVIEW_H
#define BUILD_OVERVIEW_H
#include "build/builder.h"

/* Each gives a new array of texts. */

/* Of snapshots by profile: what each holds, what ships twice, and hints. */
json_t *overview_of_profiles(const struct map *snapshots);

/* Takes over those lines, and adds the config and what was passed over. */
json_t *overview_of_all(const struct summary *summary, json_t *profile_lines);

#endif
