/* The pivots and slices that rules give to an asset's frames, all together or one by one. */
#ifndef PLAN_MARKS_H
#define PLAN_MARKS_H
#include "plan/asset.h"

/* Each has a count of 0 where no rule states it. The slice is four insets, in a rule's lengths. */
struct marks {
    struct measures pivot, slice;
};

/* Once the rest of its frames' plan is made. `into` is the atlas that a rule packs it into, or
 * NULL.
 */
void marks_plan(struct asset *asset, const struct project *project,
                const struct treatment *treatment, const char *into);
void marks_mix(struct digest *signature, const struct asset *asset);

struct marks marks_of(const struct asset *asset, const struct part *part);

/* Keeps a warning in *problems, under the asset's key, for each frame that a rule names for this
 * very file and the product lacks. The asset may be NULL. */
void marks_review(const struct asset *asset, const struct product *product, const char *asset_key,
                  struct map **problems);

#endif
