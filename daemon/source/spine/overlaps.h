/* Polygon packing puts parts of other meshes inside a region's rectangle, from where a filter would
 * smear them into the mesh. Only the skeleton has the outlines, so the parts are told apart as
 * islands of visible pixels. Private to source/spine/. */
#ifndef SOURCE_SPINE_OVERLAPS_H
#define SOURCE_SPINE_OVERLAPS_H
#include "source/product.h"
#include "source/spine/file.h"

struct overlaps;

/* Borrows both. The regions lie within the picture. NULL on failure. */
struct overlaps *overlaps_find(const struct region_page *page, const struct image *picture,
                               struct product *product, struct error *err);
void overlaps_free(struct overlaps *overlaps);

/* Whether another rectangle has any of this one's texels. */
bool overlaps_touch(const struct overlaps *overlaps, struct rect rect);

/* Makes a copy of such a rectangle, without the islands that belong to other regions.
 * The caller frees it, even on failure. */
bool overlaps_cut(struct overlaps *overlaps, struct rect rect, struct image *cut,
                  struct product *product, struct error *err);

#endif
