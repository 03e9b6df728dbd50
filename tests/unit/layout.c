#include "atlas/layout.h"

#include <stdlib.h>

#include "base/memory.h"
#include "tests/support/harness.h"
#include "tests/unit/placing.h"

static const struct page_rules usual = { .max = 2048, .padding = 2 };

/* A live atlas, kept as the daemon keeps one. */
static struct page_rules rules;
static struct pack_item *items;
static size_t count;
static struct layout *layout;

static void add_unplaced(struct size size)
{
    ARRAY_PUSH(items, count, (struct pack_item){ .size = size });
}

static void compact(void)
{
    struct size *pages;
    size_t page_count = pack_atlas(&rules, PACK_ROOMY, items, count, &pages);
    layout_free(layout);
    layout = layout_new(&rules, pages, page_count);
    for (size_t i = 0; i < count; i++)
        if (!layout_claim(layout, items[i].place, items[i].size))
            ck_abort_msg("the place that item %zu was packed in is refused", i);
    ck_assert(!layout_is_wasteful(layout));
    free(pages);
}

static void start(struct page_rules chosen, uint64_t *seed, int sprites, int longest)
{
    rules = chosen;
    for (int i = 0; i < sprites; i++)
        add_unplaced(random_size(seed, longest));
    compact();
}

static void add(struct size size)
{
    add_unplaced(size);
    items[count - 1].place = layout_insert(layout, size);
}

static void drop(size_t index)
{
    layout_remove(layout, items[index].place, items[index].size);
    items[index] = items[--count];
}

static void resize(struct pack_item *item, struct size size)
{
    layout_remove(layout, item->place, item->size);
    item->size = size;
    if (!layout_claim(layout, item->place, size))
        item->place = layout_insert(layout, size);
}

static int nudged(uint64_t *seed, int side, int longest)
{
    side += random_below(seed, 2 * (side / 8) + 3) - side / 8 - 1;
    return MIN(MAX(side, 1), longest);
}

/* `adds` in 100 edits add a sprite, and 50 less that delete one. */
static void edit(uint64_t *seed, int longest, int adds)
{
    int kind = random_below(seed, 100);
    size_t index = count ? (size_t)random_below(seed, (int)count) : 0;
    if (kind < adds || count == 0) {
        add(random_size(seed, longest));
    } else if (kind < 50) {
        drop(index);
    } else {
        int width = nudged(seed, items[index].size.width, longest);
        resize(&items[index],
               (struct size){ width, nudged(seed, items[index].size.height, longest) });
    }
}

/* Checks the layout, and returns its area. */
static int64_t checked_area(void)
{
    size_t page_count = layout_page_count(layout);
    struct size *pages = xcalloc(page_count, sizeof *pages);
    for (size_t i = 0; i < page_count; i++)
        pages[i] = layout_page_size(layout, (int)i);
    assert_well_placed(&rules, items, count, pages, page_count);
    int64_t area = area_of_pages(pages, page_count);
    free(pages);
    return area;
}

static int64_t dense_area(void)
{
    struct pack_item *copy = xcalloc(count, sizeof *copy);
    for (size_t i = 0; i < count; i++)
        copy[i] = items[i];
    struct size *pages;
    size_t page_count = pack_atlas(&rules, PACK_DENSE, copy, count, &pages);
    int64_t area = area_of_pages(pages, page_count);
    free(pages);
    free(copy);
    return area;
}

static bool is_free(const struct pack_item *item)
{
    struct size page = layout_page_size(layout, item->place.page);
    for (size_t i = 0; i < count; i++)
        if (too_close(&rules, item, &items[i]))
            return false;
    return rect_contains((struct rect){ 0, 0, page.width, page.height },
                         place_rect(item->place, item->size));
}

START_TEST(a_claim_succeeds_exactly_where_the_place_is_free)
{
    uint64_t seed = _i;
    start(rules_variant(_i, 100), &seed, 30, 40);
    int granted = 0;
    for (int round = 0; round < 20000; round++) {
        if (round % 20 == 0)
            edit(&seed, 40, count < 30 ? 30 : 5);
        struct pack_item item = { .size = random_size(&seed, 60) };
        item.place.page = random_below(&seed, (int)layout_page_count(layout));
        item.place.x = random_below(&seed, 90) - 2;
        item.place.y = random_below(&seed, 90) - 2;
        item.place.rotated = rules.rotate && round % 2;
        bool claimed = layout_claim(layout, item.place, item.size);
        if (claimed != is_free(&item))
            ck_abort_msg("round %d: a claim gave %d", round, claimed);
        if (claimed)
            layout_remove(layout, item.place, item.size);
        granted += claimed;
    }
    ck_assert_int_gt(granted, 500);
    checked_area();
}
END_TEST

START_TEST(a_place_on_no_page_is_refused)
{
    static const struct place places[] = {
        { .page = -1 }, { .page = 1 }, { .x = INT32_MAX }, { .y = INT32_MIN }, { .rotated = true }
    };
    layout = layout_new(&usual, &(struct size){ 8, 8 }, 1);
    for (size_t i = 0; i < ARRAY_LEN(places); i++)
        ck_assert(!layout_claim(layout, places[i], (struct size){ 8, 8 }));
    ck_assert(layout_claim(layout, (struct place){ 0 }, (struct size){ 8, 8 }));
}
END_TEST

START_TEST(freed_space_merges_into_the_whole_page)
{
    uint64_t seed = _i;
    start(usual, &seed, 1000, 60);
    while (count > 0)
        drop((size_t)random_below(&seed, (int)count));
    add(layout_page_size(layout, 0));
    ck_assert_uint_eq(layout_page_count(layout), 1);
}
END_TEST

static const struct {
    int sprites, longest, adds;
} projects[] = {
    { 500, 60, 26 },  { 500, 300, 26 },  { 600, 900, 26 },
    { 500, 200, 45 }, { 3000, 200, 13 }, { 3000, 100, 25 },
};

START_TEST(long_editing_stays_near_a_dense_pack_with_few_compactions)
{
    uint64_t seed = _i;
    struct page_rules chosen = usual;
    chosen.rotate = _i % 2;
    start(chosen, &seed, projects[_i / 2].sprites, projects[_i / 2].longest);
    int compactions = 0;
    for (int round = 1; round <= 10000; round++) {
        edit(&seed, projects[_i / 2].longest, projects[_i / 2].adds);
        if (layout_is_wasteful(layout)) {
            compact();
            compactions++;
        }
        if (round % 1000 == 0)
            ck_assert_int_le(checked_area(), dense_area() * 13 / 10);
    }
    ck_assert_int_le(compactions, 10000 / 250);
}
END_TEST

START_TEST(ordinary_edits_to_a_tiny_atlas_move_nobody_else)
{
    uint64_t seed = _i;
    int longest = 16 << _i % 6;
    start(rules_variant(_i, 2048), &seed, 1 + _i / 3, longest);
    for (int round = 0; round < 12; round++) {
        edit(&seed, longest, 30);
        ck_assert(!layout_is_wasteful(layout));
    }
    checked_area();
}
END_TEST

START_TEST(a_fresh_atlas_has_room_to_grow_and_add)
{
    static const int sprites[] = { 1, 2, 3, 5, 9, 30, 200 };
    int side = _i % 2 ? 16 : 100;
    rules = usual;
    for (int i = 0; i < sprites[_i / 2]; i++)
        add_unplaced((struct size){ side, side });
    compact();
    resize(&items[0], (struct size){ side + side / 8, side + side / 8 });
    for (int i = 0; i < MIN(sprites[_i / 2], 3); i++)
        add((struct size){ side, side });
    ck_assert_uint_eq(layout_page_count(layout), 1);
    checked_area();
}
END_TEST

START_TEST(new_pages_are_neither_huge_nor_many)
{
    uint64_t seed = 0;
    start(rules_variant(_i, 2048), &seed, 0, 1);
    add((struct size){ 16, 16 });
    ck_assert_int_le(checked_area(), 256 * 256);
    for (int i = 0; i < 100; i++)
        add((struct size){ 16, 16 });
    ck_assert_uint_le(layout_page_count(layout), 5);
    add((struct size){ 2048, 2048 });
    checked_area();
}
END_TEST

START_TEST(deleting_most_of_an_atlas_makes_it_wasteful)
{
    uint64_t seed = _i;
    start(rules_variant(_i, 2048), &seed, 400, 200);
    while (count > 100)
        drop(0);
    ck_assert(layout_is_wasteful(layout));
}
END_TEST

START_TEST(art_that_cannot_pack_well_is_not_compacted_again_and_again)
{
    rules = rules_variant(1, 2048);
    for (int i = 0; i < 5; i++)
        add_unplaced((struct size){ 1100, 1100 });
    compact();
    for (int round = 0; round < 100; round++) {
        resize(&items[round % 5], (struct size){ 1090 + round % 20, 1100 });
        ck_assert(!layout_is_wasteful(layout));
    }
}
END_TEST

START_TEST(fifty_thousand_sprites_can_be_edited)
{
    uint64_t seed = 1;
    start(usual, &seed, 50000, 60);
    for (int round = 0; round < 5000; round++)
        edit(&seed, 60, 25);
    ck_assert(!layout_is_wasteful(layout));
    checked_area();
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_claim_succeeds_exactly_where_the_place_is_free, 0, RULE_VARIANTS);
    tcase_add_test(tests, a_place_on_no_page_is_refused);
    tcase_add_loop_test(tests, freed_space_merges_into_the_whole_page, 0, 3);
    tcase_add_loop_test(tests, long_editing_stays_near_a_dense_pack_with_few_compactions, 0,
                        2 * ARRAY_LEN(projects));
    tcase_add_loop_test(tests, ordinary_edits_to_a_tiny_atlas_move_nobody_else, 0, RULE_VARIANTS);
    tcase_add_loop_test(tests, a_fresh_atlas_has_room_to_grow_and_add, 0, 14);
    tcase_add_loop_test(tests, new_pages_are_neither_huge_nor_many, 0, RULE_VARIANTS);
    tcase_add_loop_test(tests, deleting_most_of_an_atlas_makes_it_wasteful, 0, 8);
    tcase_add_test(tests, art_that_cannot_pack_well_is_not_compacted_again_and_again);
    tcase_add_test(tests, fifty_thousand_sprites_can_be_edited);
}
