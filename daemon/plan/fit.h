/* How large a source is made for a profile, and how large it is then drawn. Part of planning. */
#ifndef PLAN_FIT_H
#define PLAN_FIT_H
#include "plan/asset.h"

/* Each fills the asset's pixels, units and lengths, and its order but for trim and premultiply. */

/* Gives the size, as made, of the largest frame. */
struct size fit_frames(struct asset *asset, const struct project *project,
                       const struct profile *profile, const struct treatment *treatment);

void fit_files(struct asset *asset, const struct project *project, const struct profile *profile,
               const struct treatment *own);

/* People write rules for images, so what is said of those holds for the font, map or sheet too.
 * Gives the last image that the asset links to, or NULL. */
const struct version *fit_inherit(const struct asset *asset, const struct project *project,
                                  struct treatment *treatment);

#endif
