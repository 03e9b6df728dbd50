/* Keeps the frames of each animation on one page. Private to atlas/.
 * Both take items that are already placed, with the sizes of their slots, and use no more pages
 * than those; some may be left empty. `effort` is as in search.h. */
#ifndef ATLAS_GROUPS_H
#define ATLAS_GROUPS_H
#include <stddef.h>
#include <stdint.h>

#include "atlas/place.h"

/* Splits only the groups that it must. False, with nothing changed, if it finds no way. */
bool gather_groups(const struct page_rules *rules, struct pack_item *items, size_t count,
                   size_t page_count, int64_t effort);

/* For pages too full for that: splits some groups, or else changes nothing. */
void stream_groups(const struct page_rules *rules, struct pack_item *items, size_t count,
                   size_t page_count, int64_t effort);

#endif
