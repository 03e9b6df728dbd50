/* Moves an outline's vertices, a little at a time, for as long as that makes it smaller. */
#ifndef IMAGE_OUTLINE_TIGHTEN_H
#define IMAGE_OUTLINE_TIGHTEN_H
#include "image/outline/polygon.h"

/* What was covered stays so, and no edges come to cross, but a small loop may end up misplaced.
 * It has at most OUTLINE_MAX_VERTICES points. */
void polygon_tighten(struct polygon *polygon, const struct bitmap *needed);

#endif
