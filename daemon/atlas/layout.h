/* The free space of a live atlas, for placing one sprite while all others stay still.
 * Sizes are upright, each side from 1 to page_limit(). One thread uses a layout at a time. */
#ifndef ATLAS_LAYOUT_H
#define ATLAS_LAYOUT_H
#include <stddef.h>

#include "atlas/place.h"

struct layout;

/* Starts with the given pages, all empty. */
struct layout *layout_new(const struct page_rules *rules, const struct size *pages, size_t count);
void layout_free(struct layout *layout); /* Accepts NULL. */

size_t layout_page_count(const struct layout *layout);
struct size layout_page_size(const struct layout *layout, int page);

/* Takes exactly that place. False, with nothing changed, if it is not free or not on a page. */
bool layout_claim(struct layout *layout, struct place place, struct size size);

/* Takes a free place, on a new last page if there is none. */
struct place layout_insert(struct layout *layout, struct size size);

/* Gives back what a claim or an insert of this size took. */
void layout_remove(struct layout *layout, struct place place, struct size size);

/* True when so much of the area is waste that packing afresh is worth moving every sprite.
 * Never true of what pack_atlas() has just made. */
bool layout_is_wasteful(const struct layout *layout);

#endif
