/* Sets of alternates, of which only the image shaped most like the screen is used.
 * A project's `alternates` holds each member twice, in rising and in falling order of shape, so
 * that the nearest on either side of a screen's shape is one look-up away. */
#ifndef PROJECT_ALTERNATES_H
#define PROJECT_ALTERNATES_H
#include "project/rulebook.h"

/* Call one before a name's versions change, and the other after. Both do nothing for a name that
 * is in no set, and else add its set to *stale_sets. */
void alternates_remove(struct project *project, const char *name, struct map **stale_sets);
void alternates_add(struct project *project, const char *name, struct map **stale_sets);
void alternates_list_members(const struct project *project, const struct map *sets,
                             struct map **names);

/* Whether another of its set is used instead. Among equals, the first by name is used. */
bool alternate_is_passed_over(const struct project *project, const char *name,
                              const struct treatment *treatment, const struct profile *profile);

#endif
