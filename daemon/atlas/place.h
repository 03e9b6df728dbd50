/* Where sprites lie on pages. Everything in atlas/ is pure geometry: no files, no shared state. */
#ifndef ATLAS_PLACE_H
#define ATLAS_PLACE_H
#include "base/geometry.h"

struct page_rules {
    int max;     /* The longest side of a page. */
    int padding; /* The whole gap between two sprites, even. None is needed at a page's edge. */
    bool pot, square, rotate;
    int align, guard; /* For block formats (atlas/cells.h): a block's side, and an empty strip. */
};

struct place {
    int page;
    int x, y;     /* The corner of the sprite's own pixels. */
    bool rotated; /* Clockwise. */
};

struct pack_item {
    struct size size;   /* Upright; each side from 1 to page_limit(). */
    int group;          /* Items of one animation share a number above 0. */
    struct place place; /* The result. */
};

/* The texels that hold a sprite of that upright size, without its padding. */
static inline struct rect place_rect(struct place place, struct size size)
{
    return (struct rect){ place.x, place.y, place.rotated ? size.height : size.width,
                          place.rotated ? size.width : size.height };
}

/* The longest side that a page can really have. */
static inline int page_limit(const struct page_rules *rules)
{
    int side = 1;
    while (side <= rules->max / 2)
        side *= 2;
    return rules->pot ? side : rules->max;
}

#endif
