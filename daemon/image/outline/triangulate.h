/* Cuts a polygon into triangles. */
#ifndef IMAGE_OUTLINE_TRIANGULATE_H
#define IMAGE_OUTLINE_TRIANGULATE_H
#include "image/outline.h"
#include "image/outline/polygon.h"

/* It has at most OUTLINE_MAX_VERTICES points, no edges that cross and no misplaced loop. */
void polygon_triangulate(const struct polygon *polygon, struct outline *outline);

#endif
