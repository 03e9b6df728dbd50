/* One region at another scale: its numbers and its pixels. Private to source/spine/. */
#ifndef SOURCE_SPINE_REGION_H
#define SOURCE_SPINE_REGION_H
#include "source/product.h"
#include "source/spine/file.h"

/* The region with its lengths scaled. It has yet to be given a place. */
struct region region_scaled(const struct region *region, const double factor[2]);

/* Of the pixels that region_draw goes through. */
int64_t region_cost(const struct region *region);

/* Scales the texels of `from` to fill those of `to`. Each image is just that region's rectangle. */
bool region_draw(const struct order *order, const struct region *from, const struct image *source,
                 const struct region *to, const struct image *target, struct error *err);

#endif
