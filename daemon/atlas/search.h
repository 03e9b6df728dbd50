/* Tries many ways of filling bins and keeps the best. Private to atlas/.
 * The items' sizes are those of their slots. `effort` counts slots put down, never time, so that
 * the result is the same everywhere; a search makes its first few tries whatever the effort. */
#ifndef ATLAS_SEARCH_H
#define ATLAS_SEARCH_H
#include <stddef.h>
#include <stdint.h>

#include "atlas/place.h"

int64_t total_area(const struct pack_item *items, size_t count);

/* The size that the items cover where they now lie. */
struct size extent_of(const struct pack_item *items, size_t count);

/* Places all items on as few pages as it can, and returns how many. */
size_t search_pages(const struct page_rules *rules, struct pack_item *items, size_t count,
                    int64_t effort);

enum { NO_PAGE = -1 };

/* Places as much as it can on that one page, and the rest on NO_PAGE. True if there is no rest.
 * Subtracts what it spends from *effort. */
bool search_fit(const struct page_rules *rules, struct pack_item *items, size_t count, int page,
                int64_t *effort);

/* Moves items, which lie on one page, if it finds a smaller page for them. */
void search_smaller(const struct page_rules *rules, struct pack_item *items, size_t count,
                    int64_t effort);

#endif
