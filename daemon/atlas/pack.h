/* Lays a whole atlas out afresh. The result depends on the arguments alone, and ties go to the
 * earlier item, so a caller that sorts by name gets the same layout every time. */
#ifndef ATLAS_PACK_H
#define ATLAS_PACK_H
#include <stddef.h>

#include "atlas/place.h"

enum pack_goal {
    PACK_DENSE, /* Least area. A group stays on one page if it fits and costs no extra page. */
    PACK_ROOMY, /* For a live layout: leaves room for sprites that grow or are added. */
};

/* Returns the number of pages. The caller frees *pages. */
size_t pack_atlas(const struct page_rules *rules, enum pack_goal goal, struct pack_item *items,
                  size_t count, struct size **pages);

#endif
