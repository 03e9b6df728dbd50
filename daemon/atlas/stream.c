/* Gives the items to page after page in the order of their groups, a little more than a page holds
 * at a time. The less the surplus, the fewer groups are split, and the less full the pages. */
#include <stdlib.h>

#include "atlas/groups.h"
#include "atlas/search.h"
#include "atlas/slot.h"
#include "base/memory.h"

struct turn {
    int group;
    size_t index; /* In the caller's array. */
    struct place place;
};

/* Lone items come first, since the awkward ones among them need the most chances. */
static int compare_turns(const void *first, const void *second)
{
    const struct turn *a = first;
    const struct turn *b = second;
    return a->group != b->group ? a->group - b->group : a->index < b->index ? -1 : 1;
}

/* True if every turn got a place. */
static bool stream(const struct page_rules *rules, const struct pack_item *items,
                   struct turn *turns, size_t count, size_t page_count, int64_t target_area,
                   int64_t effort)
{
    struct pack_item *candidates = xcalloc(count, sizeof *candidates);
    size_t *whose = xcalloc(count, sizeof *whose);
    size_t waiting = 0;
    size_t next = 0;
    for (size_t page = 0; page < page_count && waiting + count - next > 0; page++) {
        for (int64_t area = total_area(candidates, waiting); area < target_area && next < count;
             next++) {
            whose[waiting] = next;
            candidates[waiting] = items[turns[next].index];
            area += size_area(candidates[waiting++].size);
        }
        int64_t steps = effort / (int64_t)page_count;
        search_fit(rules, candidates, waiting, (int)page, &steps);

        size_t kept = 0;
        for (size_t i = 0; i < waiting; i++) {
            turns[whose[i]].place = candidates[i].place;
            if (candidates[i].place.page == NO_PAGE) {
                whose[kept] = whose[i];
                candidates[kept++] = candidates[i];
            }
        }
        waiting = kept;
    }
    free(whose);
    free(candidates);
    return waiting == 0 && next == count;
}

void stream_groups(const struct page_rules *rules, struct pack_item *items, size_t count,
                   size_t page_count, int64_t effort)
{
    static const int percents[] = { 100, 110, 140 };
    struct turn *turns = xcalloc(count, sizeof *turns);
    for (size_t i = 0; i < count; i++)
        turns[i] = (struct turn){ .group = items[i].group, .index = i };
    qsort(turns, count, sizeof *turns, compare_turns);

    bool done = false;
    for (size_t i = 0; i < ARRAY_LEN(percents) && !done; i++)
        done = stream(rules, items, turns, count, page_count,
                      size_area(largest_bin(rules)) * percents[i] / 100 + 1, effort / 2);
    for (size_t i = 0; i < count && done; i++)
        items[turns[i].index].place = turns[i].place;
    free(turns);
}
