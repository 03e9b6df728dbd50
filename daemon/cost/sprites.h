/* What an atlas's frames cost, one by one. Pure. */
#ifndef COST_SPRITES_H
#define COST_SPRITES_H
#include "model/page.h"

/* In texels, by drawing each of the page's sprites once: as its outline, if it has one. */
int64_t page_drawn_area(const struct page *page);

/* The frames that take the most GPU memory, in order; of those that share a place, the first. */
json_t *describe_costliest_sprites(const struct atlas *atlas);

#endif
