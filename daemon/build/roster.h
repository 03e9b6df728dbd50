/* Which asset's part has each name, in one atlas or among the loose files. */
#ifndef BUILD_ROSTER_H
#define BUILD_ROSTER_H
#include "build/plan.h"

/* An animation may be named like a frame, so its name is offered behind this, which no UTF-8 holds.
 */
#define ANIMATION_MARK '\xfe'

struct offer {
    struct asset *asset;
    const struct part *part;
};

/* All zero is empty. */
struct roster {
    struct map *assets; /* By name; the last good one, where the newest has failed. */
    struct map *offers; /* By the name offered, the asset's name and the part's number. */
    struct map *problems;
};

/* The whole name of a frame or file, from its part's. The caller frees it. */
char *roster_name(const struct asset *asset, const char *part_name);

/* Adds or replaces an asset whose rendition is finished, or removes it, given NULL.
 * Adds to *touched each name that it had or has a part for. */
void roster_put(struct roster *roster, const char *name, struct asset *asset, struct map **touched);

/* The offer that gets the name, or NULL. Reports it if there are two. */
const struct offer *roster_decide(struct roster *roster, const char *name);

void roster_clear(struct roster *roster);

#endif
