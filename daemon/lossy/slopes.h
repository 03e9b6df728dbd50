/* Where a page's colour changes so gently that a palette's steps would show as bands. Private to
 * lossy/. */
#ifndef LOSSY_SLOPES_H
#define LOSSY_SLOPES_H
#include "lossy/fidelity.h"

enum { SLOPE_BLOCK = 4 };

struct slopes {
    int columns, rows;
    /* For each square block, 0 if it is flat or busy. Otherwise the least step, in levels, that
     * would make a band wider than the block. */
    uint8_t *steps;
};

bool slopes_find(const struct original *original, struct slopes *slopes, struct error *err);
void slopes_free(struct slopes *slopes);

/* The blocks that row y of the page passes through. */
static inline const uint8_t *slopes_at(const struct slopes *slopes, int y)
{
    return slopes->steps + (size_t)(y / SLOPE_BLOCK) * slopes->columns;
}

#endif
