/* Which pieces to join first, when there are too few vertices to go round each. */
#ifndef IMAGE_OUTLINE_BRIDGES_H
#define IMAGE_OUTLINE_BRIDGES_H
#include "image/outline/polygon.h"

struct bridge {
    struct point from, to;
    int64_t cost; /* A guess at the area that an outline gains by going round both pieces. */
};

/* Gives one bridge fewer than there are pieces, which join them all, and returns their number. */
int bridges_plan(const struct polygon *contour, struct bridge bridges[POLYGON_MAX_LOOPS]);

#endif
