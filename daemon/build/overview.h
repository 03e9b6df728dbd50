/* A few lines by which a person can check what became of their folders. Any thread. */
#ifndef BUILD_OVERVIEW_H
#define BUILD_OVERVIEW_H
#include "build/snapshot.h"

/* A new array of texts. `config_path` is NULL where there is no config. `snapshots` are by profile,
 * and `problems` as problems_collect sorts them. */
json_t *overview_lines(const char *config_path, const struct map *snapshots,
                       const struct map *problems);

#endif
