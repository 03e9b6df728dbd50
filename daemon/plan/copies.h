/* Which files ship byte for byte, and under which paths. Part of planning. */
#ifndef PLAN_COPIES_H
#define PLAN_COPIES_H
#include "project/project.h"

/* Whether a rule, or the skin that holds its page, has this file passed on in place of what atlasd
 * would make of it. */
bool copy_replaces_asset(const struct project *project, const struct version *version,
                         const struct treatment *treatment);

/* For the caller to release: the linkers whose files ship as they are in this profile, and so need
 * the name shipped too. By the path that it ships under, and then by who asks. */
struct map *copies_asked_for(const struct project *project, const struct profile *profile,
                             const char *name, const struct treatment *treatment);

#endif
