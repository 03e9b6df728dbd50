#include "tests/unit/placing.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "tests/support/harness.h"

struct size random_size(uint64_t *seed, int longest)
{
    int bound = random_below(seed, 8) ? MAX(longest / 3, 1) : longest;
    int width = 1 + random_below(seed, bound);
    return (struct size){ width, 1 + random_below(seed, bound) };
}

struct page_rules rules_variant(int variant, int max)
{
    return (struct page_rules){ max, variant / 8 * 2, variant & 1, variant & 2, variant & 4, 0, 0 };
}

bool too_close(const struct page_rules *rules, const struct pack_item *a, const struct pack_item *b)
{
    struct rect reach = rect_grow(place_rect(a->place, a->size), rules->padding);
    return a->place.page == b->place.page &&
           !rect_is_empty(rect_intersect(reach, place_rect(b->place, b->size)));
}

static bool side_is_allowed(const struct page_rules *rules, int side)
{
    return side >= 1 && side <= rules->max && (!rules->pot || (side & (side - 1)) == 0);
}

/* Marks each sprite with its half of the padding on a map of the page. */
static void assert_apart(const struct page_rules *rules, const struct pack_item *items,
                         size_t count, int page, struct size size)
{
    struct rect whole = { 0, 0, size.width, size.height };
    char *map = xcalloc((size_t)size.width, (size_t)size.height);
    for (size_t i = 0; i < count; i++) {
        if (items[i].place.page != page)
            continue;
        struct rect rect = place_rect(items[i].place, items[i].size);
        if (!rect_contains(whole, rect))
            ck_abort_msg("item %zu is not within its page", i);
        rect = rect_intersect(rect_grow(rect, rules->padding / 2), whole);
        for (int y = rect.y; y < rect.y + rect.height; y++) {
            char *row = map + (size_t)y * size.width + rect.x;
            if (memchr(row, 1, (size_t)rect.width))
                ck_abort_msg("item %zu is too close to another", i);
            memset(row, 1, (size_t)rect.width);
        }
    }
    free(map);
}

void assert_well_placed(const struct page_rules *rules, const struct pack_item *items, size_t count,
                        const struct size *pages, size_t page_count)
{
    for (size_t i = 0; i < count; i++)
        if ((size_t)items[i].place.page >= page_count || (items[i].place.rotated && !rules->rotate))
            ck_abort_msg("item %zu is on no page, or rotated against the rules", i);
    for (size_t page = 0; page < page_count; page++) {
        struct size size = pages[page];
        ck_assert_msg(side_is_allowed(rules, size.width) && side_is_allowed(rules, size.height) &&
                          (!rules->square || size.width == size.height),
                      "a page of %dx%d breaks the rules", size.width, size.height);
        assert_apart(rules, items, count, (int)page, size);
    }
}

int64_t area_of_pages(const struct size *pages, size_t count)
{
    int64_t area = 0;
    for (size_t i = 0; i < count; i++)
        area += (int64_t)pages[i].width * pages[i].height;
    return area;
}
