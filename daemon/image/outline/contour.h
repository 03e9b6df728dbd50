/* The edge of a bitmap's set bits, as a polygon. */
#ifndef IMAGE_OUTLINE_CONTOUR_H
#define IMAGE_OUTLINE_CONTOUR_H
#include "image/outline/polygon.h"

/* Leaves out holes of less than `least_hole`, with what is in them. The first edge of a piece is
 * along its top. False if there is more than a polygon holds. */
bool contour_trace(struct polygon *contour, const struct bitmap *bitmap, int64_t least_hole);

/* Fills in the dents whose area is at most `largest`, the smallest first. */
void contour_fill_dents(struct polygon *contour, int64_t largest);

#endif
