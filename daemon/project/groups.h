/* Files that link to each other, such as maps, their tilesets, templates and images, hold pixel
 * values that must agree. So a rule that sets the size of one of them sets it for the group. */
#ifndef PROJECT_GROUPS_H
#define PROJECT_GROUPS_H
#include "project/project.h"

/* Works out the groups of the stale names again, and adds each name whose scaling that changes. */
void groups_update(struct project *project, struct map **stale_names);

/* Overwrites a file's own treatment with what its group has. */
void group_apply(const struct project *project, const char *name, struct treatment *treatment);

/* Whether some file of the group ships as it is, so that the others must keep their size too. */
bool group_is_pinned(const struct project *project, const char *name);

/* Whether the pixel values that must stay whole, in the file and in its group, do so. */
bool group_scales_exactly(const struct project *project, const struct version *version,
                          double factor);

#endif
