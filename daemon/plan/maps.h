/* Pairs sprites with their maps, as the rule key `maps` says. Part of planning. */
#ifndef PLAN_MAPS_H
#define PLAN_MAPS_H
#include "plan/asset.h"

/* Whether the name is a plane of some sprite, and so no frame of its own. */
bool maps_take(const struct project *project, const struct profile *profile, const char *name);

/* Sets the maps of the asset's recipe, and its problem. A map that does not fit is left out. */
void maps_plan(struct asset *asset, const struct project *project, const struct profile *profile,
               const struct treatment *treatment);

/* Whether a map of that size has room for the markers of this sprite, which is a nine-patch. */
bool map_has_border(const struct facts *sprite, struct size map);

#endif
