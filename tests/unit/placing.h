/* What the tests of packing and of the live layout share. */
#ifndef UNIT_PLACING_H
#define UNIT_PLACING_H
#include <stdint.h>

#include "atlas/pack.h"

/* Mostly small, now and then up to `longest`, as in real art. */
struct size random_size(uint64_t *seed, int longest);

/* Every combination of the switches, and several paddings, as `variant` runs up to RULE_VARIANTS.
 */
enum { RULE_VARIANTS = 24 };
struct page_rules rules_variant(int variant, int max);

/* True if two sprites on one page are less than the padding apart. */
bool too_close(const struct page_rules *rules, const struct pack_item *a,
               const struct pack_item *b);

/* Fails the test unless the pages obey the rules and the items lie on them, the padding apart. */
void assert_well_placed(const struct page_rules *rules, const struct pack_item *items, size_t count,
                        const struct size *pages, size_t page_count);

int64_t area_of_pages(const struct size *pages, size_t count);

#endif
