/* A libGDX skin may hold a font's page as one of its regions. The font's numbers are then places in
 * that region, so the whole skin keeps the source's size. Part of planning. */
#ifndef PLAN_SKINS_H
#define PLAN_SKINS_H
#include "project/project.h"

/* Whether this is such a skin's .atlas, or one of its fonts. */
bool skin_keeps_size(const struct project *project, const struct version *version);

/* Whether this is a font whose page is nowhere but in a skin. */
bool skin_has_only_page(const struct project *project, const struct version *version);

#endif
