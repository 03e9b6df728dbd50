/* Draws sprites onto a page, or onto any rectangle of one. */
#ifndef ATLAS_COMPOSE_H
#define ATLAS_COMPOSE_H
#include "atlas/place.h"
#include "codec/encode.h"

struct drawing {
    const struct image *image; /* Upright. */
    struct place place;
};

struct composition {
    struct rect area; /* The part of the page to give. */
    int padding;      /* As in page_rules: each sprite repeats its edge into half of it. */
    const struct drawing *drawings;
    size_t count;
    int align; /* If above 1, the padding goes on to the right and below, to fill whole blocks. */
    const uint8_t *background; /* A texel, or NULL for all zero. */
};

/* Borrows the composition. Texels that no sprite or padding covers are the background. */
struct rows compose(const struct composition *composition);

/* The texels that change when the part `changed` of an upright sprite does, with the padding that
 * repeats them, in whole blocks, cut to the page. Pass the whole sprite to get all that it covers.
 */
struct rect compose_footprint(struct size page, int padding, int align, struct place place,
                              struct size size, struct rect changed);

#endif
