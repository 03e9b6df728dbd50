/* The polygon of few vertices that wastes the least round a contour. */
#ifndef IMAGE_OUTLINE_FIT_H
#define IMAGE_OUTLINE_FIT_H
#include "image/outline/polygon.h"

/* It lies within `size`, its edges do not cross and no loop is misplaced. Its vertices are rounded,
 * so it may cut half a pixel into the contour. False if none was found. */
bool polygon_fit(struct polygon *fitted, const struct polygon *contour, struct size size,
                 int max_vertices);

#endif
