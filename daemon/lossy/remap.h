/* Gives each pixel of a page its entry in a palette. Private to the quantiser. */
#ifndef LOSSY_REMAP_H
#define LOSSY_REMAP_H
#include "base/pool.h"
#include "lossy/palette.h"
#include "lossy/slopes.h"

/* The indices count through the fringe's colours first, and then through the palette's. */
struct remap {
    const struct original *original;
    const struct slopes *slopes;
    const struct palette *fringe, *palette;
    int banding_step; /* On a slope, a step of this many levels or more is dithered. */
    uint8_t *indices; /* To be filled: a byte a pixel. */
};

void remap_page(const struct remap *remap, struct pool *pool);

#endif
