/* Each group goes to the page that already has most of it. Pages that are then too full pass whole
 * groups and lone items to others, judging by area, and are packed again; one that does not pack is
 * known to hold less than was thought. Only when nothing can be passed on is a group split. */
#include "atlas/groups.h"

#include <stdlib.h>

#include "atlas/search.h"
#include "atlas/slot.h"
#include "base/memory.h"

struct member {
    struct pack_item item;
    size_t index; /* In the caller's array. */
};

/* A run of members that stay together. */
struct unit {
    size_t first, count;
    int64_t area;
    int hogs; /* Members over half a bin both ways, of which a page holds only one. */
};

struct page {
    struct unit *units;
    size_t unit_count;
    int64_t room;  /* Area that it is thought to have free; below 0 when it is too full. */
    int64_t doubt; /* Area that is free but not counted, since the page failed to pack. */
    int hogs;
    bool changed; /* Since it was last packed. */
};

struct gathering {
    const struct page_rules *rules;
    struct member *members;
    struct pack_item *scratch;
    struct page *pages;
    size_t page_count;
    int64_t bin_area;
    int64_t steps_left, steps_a_fit;
};

enum { LOOKS_A_STEP = 32 }; /* Comparing two areas is that much cheaper than placing a slot. */

static int compare_members(const void *first, const void *second)
{
    const struct member *a = first;
    const struct member *b = second;
    if (a->item.group != b->item.group)
        return a->item.group - b->item.group;
    if (a->item.place.page != b->item.place.page)
        return a->item.place.page - b->item.place.page;
    return a->index < b->index ? -1 : 1;
}

static struct unit unit_of(const struct gathering *gathering, size_t first, size_t count)
{
    struct unit unit = { first, count, 0, 0 };
    int half = largest_bin(gathering->rules).width / 2;
    for (size_t i = first; i < first + count; i++) {
        struct size size = gathering->members[i].item.size;
        unit.area += size_area(size);
        unit.hogs += size.width > half && size.height > half;
    }
    return unit;
}

static void add_unit(struct page *page, struct unit unit)
{
    ARRAY_PUSH(page->units, page->unit_count, unit);
    page->room -= unit.area;
    page->hogs += unit.hogs;
}

static struct unit take_unit(struct page *page, size_t index)
{
    struct unit unit = page->units[index];
    page->units[index] = page->units[--page->unit_count];
    page->room += unit.area;
    page->hogs -= unit.hogs;
    return unit;
}

/* Packs these units on that page, and if `keep` is set gives their members the new places. */
static bool fit(struct gathering *gathering, const struct unit *units, size_t unit_count, int page,
                bool keep)
{
    size_t count = 0;
    for (size_t u = 0; u < unit_count; u++)
        for (size_t i = 0; i < units[u].count; i++)
            gathering->scratch[count++] = gathering->members[units[u].first + i].item;
    int64_t steps = gathering->steps_a_fit;
    bool fits = count == 0 || search_fit(gathering->rules, gathering->scratch, count, page, &steps);
    gathering->steps_left -= gathering->steps_a_fit - steps;

    count = 0;
    for (size_t u = 0; u < unit_count && fits && keep; u++)
        for (size_t i = 0; i < units[u].count; i++)
            gathering->members[units[u].first + i].item = gathering->scratch[count++];
    return fits;
}

/* The page that has the most of a unit's members, which are sorted by page. */
static int home_of(const struct gathering *gathering, struct unit unit)
{
    const struct member *members = gathering->members + unit.first;
    int home = 0;
    size_t most = 0;
    for (size_t i = 0, run = 0; i < unit.count; i++) {
        run = i > 0 && members[i].item.place.page == members[i - 1].item.place.page ? run + 1 : 1;
        if (run > most) {
            most = run;
            home = members[i].item.place.page;
        }
    }
    return home;
}

/* Hands a group, or a lone item, to its page. True if it is split now and need not be. */
static bool enter(struct gathering *gathering, struct unit unit)
{
    const struct member *members = gathering->members + unit.first;
    bool split = members[0].item.place.page != members[unit.count - 1].item.place.page;
    if (split && (unit.area > gathering->bin_area || unit.hogs > 1 ||
                  (unit.area > gathering->bin_area / 4 && !fit(gathering, &unit, 1, 0, false)))) {
        for (size_t i = 0; i < unit.count; i++)
            add_unit(&gathering->pages[members[i].item.place.page],
                     unit_of(gathering, unit.first + i, 1));
        return false;
    }
    struct page *home = &gathering->pages[home_of(gathering, unit)];
    add_unit(home, unit);
    home->changed |= split;
    return split;
}

/* How much area a page that is `excess` too full would like to lose: just that, or else less. */
static int64_t merit_of(int64_t loss, int64_t excess, int64_t bin_area)
{
    return loss <= excess ? bin_area + loss : bin_area - loss + 1;
}

/* Moves one unit from a page that is too full, or with `swap` trades it for a smaller one. */
static bool pass_on(struct gathering *gathering, struct page *from, bool swap)
{
    for (size_t p = 0; p < gathering->page_count; p++) {
        struct page *to = &gathering->pages[p];
        if (to->room <= 0 || to == from)
            continue;
        size_t choices = swap ? to->unit_count : 1;
        gathering->steps_left -= 1 + (int64_t)(choices * from->unit_count / LOOKS_A_STEP);
        if (gathering->steps_left <= 0)
            return false;
        size_t best_out = 0;
        size_t best_in = 0;
        int64_t best = 0;
        for (size_t out = 0; out < from->unit_count; out++) {
            for (size_t in = 0; in < choices; in++) {
                struct unit back = swap ? to->units[in] : (struct unit){ 0 };
                int64_t loss = from->units[out].area - back.area;
                int hogs = from->units[out].hogs - back.hogs;
                int64_t merit = merit_of(loss, -from->room, gathering->bin_area);
                if (loss > 0 && loss <= to->room && to->hogs + hogs <= 1 && hogs >= 0 &&
                    merit > best) {
                    best = merit;
                    best_out = out;
                    best_in = in;
                }
            }
        }
        if (best == 0)
            continue;
        struct unit unit = take_unit(from, best_out);
        if (swap)
            add_unit(from, take_unit(to, best_in));
        add_unit(to, unit);
        to->changed = true;
        return true;
    }
    return false;
}

/* Lets the members of a page's largest group go their own ways, which frees the most for one. */
static bool split_one(struct gathering *gathering, struct page *page)
{
    const struct unit *largest = NULL;
    for (const struct unit *unit = page->units; unit < page->units + page->unit_count; unit++)
        if (unit->count > 1 && (!largest || unit->area > largest->area))
            largest = unit;
    if (!largest)
        return false;
    struct unit unit = take_unit(page, (size_t)(largest - page->units));
    for (size_t i = 0; i < unit.count; i++)
        add_unit(page, unit_of(gathering, unit.first + i, 1));
    return true;
}

/* Gives the other pages the benefit of a little of the doubt. False if there is none left. */
static bool relent(struct gathering *gathering, const struct page *stuck)
{
    bool any = false;
    for (size_t p = 0; p < gathering->page_count; p++) {
        struct page *page = &gathering->pages[p];
        int64_t area = page == stuck ? 0 : MIN(page->doubt, gathering->bin_area / 200 + 1);
        page->doubt -= area;
        page->room += area;
        any |= area > 0;
    }
    gathering->steps_left -= 1 + (int64_t)gathering->page_count / LOOKS_A_STEP;
    return any;
}

/* Leaves no page too full by area. */
static bool balance(struct gathering *gathering)
{
    for (size_t p = 0; p < gathering->page_count; p++) {
        struct page *page = &gathering->pages[p];
        while (page->room < 0)
            if (!pass_on(gathering, page, false) && !pass_on(gathering, page, true) &&
                (gathering->steps_left <= 0 ||
                 !(relent(gathering, page) || split_one(gathering, page))))
                return false;
    }
    return true;
}

/* True once every page is packed. */
static bool regroup_until_stable(struct gathering *gathering)
{
    for (bool is_stable = false; !is_stable;) {
        if (gathering->steps_left <= 0 || !balance(gathering))
            return false;
        is_stable = true;
        for (size_t p = 0; p < gathering->page_count; p++) {
            struct page *page = &gathering->pages[p];
            if (!page->changed)
                continue;
            page->changed = !fit(gathering, page->units, page->unit_count, (int)p, true);
            if (page->changed) {
                int64_t cut = page->room + gathering->bin_area / 100 + 1;
                page->room -= cut;
                page->doubt += cut;
                is_stable = false;
            }
        }
    }
    return true;
}

/* No page is at first thought to hold more than the fullest does now. */
static void expect_like_before(struct gathering *gathering, const struct pack_item *items,
                               size_t count)
{
    int64_t most = 0;
    for (size_t i = 0; i < count; i++) {
        struct page *page = &gathering->pages[items[i].place.page];
        page->room += size_area(items[i].size);
        most = MAX(most, page->room);
    }
    for (size_t p = 0; p < gathering->page_count; p++) {
        gathering->pages[p].room = most;
        gathering->pages[p].doubt = gathering->bin_area - most;
    }
}

bool gather_groups(const struct page_rules *rules, struct pack_item *items, size_t count,
                   size_t page_count, int64_t effort)
{
    struct gathering gathering = { .rules = rules,
                                   .members = xcalloc(count, sizeof *gathering.members),
                                   .scratch = xcalloc(count, sizeof *gathering.scratch),
                                   .pages = xcalloc(page_count, sizeof *gathering.pages),
                                   .page_count = page_count,
                                   .bin_area = size_area(largest_bin(rules)),
                                   .steps_left = 3 * effort + 4 * (int64_t)count,
                                   .steps_a_fit = effort / 4 / (int64_t)page_count };
    struct member *members = gathering.members;
    for (size_t i = 0; i < count; i++)
        members[i] = (struct member){ items[i], i };
    qsort(members, count, sizeof *members, compare_members);
    expect_like_before(&gathering, items, count);

    bool any_split = false;
    for (size_t first = 0, end; first < count; first = end) {
        int group = members[first].item.group;
        for (end = first + 1; group > 0 && end < count && members[end].item.group == group;)
            end++;
        any_split |= enter(&gathering, unit_of(&gathering, first, end - first));
    }
    bool is_stable = !any_split || regroup_until_stable(&gathering);
    if (any_split && is_stable)
        for (size_t i = 0; i < count; i++)
            items[members[i].index] = members[i].item;

    for (size_t p = 0; p < page_count; p++)
        free(gathering.pages[p].units);
    free(gathering.pages);
    free(gathering.scratch);
    free(members);
    return is_stable;
}
