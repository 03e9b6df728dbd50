/* Packs a page's scaled regions afresh, and draws them. Private to source/spine/. */
#ifndef SOURCE_SPINE_PAGE_H
#define SOURCE_SPINE_PAGE_H
#include "source/source.h"
#include "source/spine/file.h"

/* Sets the regions and the size of `to`, which starts as a copy of `from`. It depends on no pixel,
 * so that repainting a page moves nothing. False if they do not fit within `limit` pixels a side.
 */
bool region_page_arrange(const struct region_page *from, const double factor[2], int limit,
                         struct region_page *to);

/* Adds the page's picture to the product. `may_be_premultiplied` is for a syntax that cannot say.
 */
bool region_page_add(struct product *product, const struct order *order,
                     const struct source_input *input, const struct region_page *from,
                     const struct region_page *to, bool may_be_premultiplied, struct error *err);

#endif
