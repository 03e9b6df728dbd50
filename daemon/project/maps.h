/* Which names may be a sprite and its maps, as `run_1.png` and `run_1_n.png` are. Any thread. */
#ifndef PROJECT_MAPS_H
#define PROJECT_MAPS_H
#include "project/project.h"

bool maps_suffix_is_normal(const char *suffix);

/* Sets project->map_suffixes, once its rules are in. */
void maps_index_rules(struct project *project);

/* Each adds to the keys of *names, whatever the extension. The first adds those that are this name
 * with the suffix, and the second those that are this name without it. */
void maps_list_with_suffix(const struct project *project, const char *name, const char *suffix,
                           struct map **names);
void maps_list_without_suffix(const struct project *project, const char *name, const char *suffix,
                              struct map **names);

bool maps_name_has_suffix(const char *name, const char *suffix);

/* Adds the names that may come out differently because those in *stale_names may. */
void maps_spread_staleness(const struct project *project, struct map **stale_names);

#endif
