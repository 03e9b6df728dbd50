#include "atlas/pack.h"

#include <stdlib.h>

#include "base/memory.h"
#include "tests/support/harness.h"
#include "tests/unit/placing.h"

static const struct page_rules usual = { .max = 2048, .padding = 2, .rotate = true };

/* The atlas that the test is working on. */
static struct pack_item *items;
static size_t count;
static struct size *pages;
static size_t page_count;

static void add(struct size size, int group)
{
    ARRAY_PUSH(items, count, (struct pack_item){ .size = size, .group = group });
}

/* Frames differ a little in size, as trimmed ones do. */
static void add_animation(uint64_t *seed, struct size size, int frames, int group)
{
    for (int i = 0; i < frames; i++) {
        int width = size.width + random_below(seed, 1 + size.width / 10);
        add((struct size){ width, size.height + random_below(seed, 1 + size.height / 10) }, group);
    }
}

static void pack_checked(const struct page_rules *rules, enum pack_goal goal)
{
    free(pages);
    page_count = pack_atlas(rules, goal, items, count, &pages);
    assert_well_placed(rules, items, count, pages, page_count);
}

static int split_groups(int groups)
{
    int *first_page = xcalloc((size_t)groups + 1, sizeof *first_page);
    int split = 0;
    for (size_t i = 0; i < count; i++) {
        int *first = &first_page[items[i].group];
        if (*first == 0)
            *first = items[i].place.page + 1;
        if (items[i].group > 0 && *first > 0 && *first != items[i].place.page + 1) {
            *first = -1;
            split++;
        }
    }
    free(first_page);
    return split;
}

static int percent_full(void)
{
    int64_t used = 0;
    for (size_t i = 0; i < count; i++)
        used += (items[i].size.width + usual.padding) * (items[i].size.height + usual.padding);
    return (int)(100 * used / area_of_pages(pages, page_count));
}

START_TEST(sprites_lie_apart_on_pages_that_obey_the_rules)
{
    uint64_t seed = _i;
    for (int round = 0; round < 12; round++) {
        struct page_rules rules = rules_variant(_i, 1 + random_below(&seed, 300));
        int longest = MAX(page_limit(&rules) >> round % 3, 1);
        count = 0;
        for (int left = 1 + random_below(&seed, 150); left > 0; left--)
            add(random_size(&seed, longest), random_below(&seed, 20));
        pack_checked(&rules, round % 2 ? PACK_ROOMY : PACK_DENSE);
    }
}
END_TEST

START_TEST(dense_pages_are_cut_to_what_they_use)
{
    uint64_t seed = _i;
    struct page_rules rules = { .max = 400, .padding = 4, .rotate = _i % 2 };
    for (int i = 0; i < 5 << _i; i++)
        add(random_size(&seed, 200), i / 6);
    pack_checked(&rules, PACK_DENSE);

    for (size_t page = 0; page < page_count; page++) {
        struct size used = { 0, 0 };
        for (size_t i = 0; i < count; i++) {
            struct rect rect = place_rect(items[i].place, items[i].size);
            if ((size_t)items[i].place.page == page)
                used = (struct size){ MAX(used.width, rect.x + rect.width),
                                      MAX(used.height, rect.y + rect.height) };
        }
        ck_assert(size_equal(used, pages[page]));
    }
}
END_TEST

static const struct {
    struct page_rules rules;
    struct size sprite;
    int sprites;
    size_t page_count;
    int64_t area;
} exact[] = {
    { { .max = 64, .padding = 2 }, { 5, 5 }, 0, 0, 0 },
    { { .max = 64, .padding = 2 }, { 64, 64 }, 3, 3, 3 * 64 * 64 },
    { { .max = 64, .padding = 2 }, { 31, 31 }, 4, 1, 64 * 64 },
    { { .max = 64, .padding = 2 }, { 32, 32 }, 4, 4, 4 * 32 * 32 },
    { { .max = 100, .rotate = true }, { 100, 20 }, 5, 1, 100 * 100 },
    { { .max = 100, .rotate = true }, { 60, 40 }, 3, 1, 100 * 100 },
    { { .max = 2048, .pot = true }, { 16, 16 }, 128, 1, 256 * 128 },
    { { .max = 2048, .pot = true, .square = true }, { 16, 16 }, 128, 1, 256 * 256 },
    { { .max = 2048, .square = true }, { 10, 10 }, 49, 1, 70 * 70 },
    { { .max = 1000, .pot = true }, { 300, 300 }, 2, 2, 2 * 512 * 512 },
};

START_TEST(plain_cases_take_the_least_pages_and_area)
{
    for (int i = 0; i < exact[_i].sprites; i++)
        add(exact[_i].sprite, 0);
    pack_checked(&exact[_i].rules, PACK_DENSE);
    ck_assert_uint_eq(page_count, exact[_i].page_count);
    ck_assert_int_le(area_of_pages(pages, page_count), exact[_i].area);
}
END_TEST

START_TEST(the_same_items_get_the_same_places)
{
    uint64_t seed = 1;
    for (int group = 1; group <= 30; group++)
        add_animation(&seed, random_size(&seed, 700), 10, group);
    pack_checked(&usual, PACK_DENSE);
    struct place *before = xcalloc(count, sizeof *before);
    for (size_t i = 0; i < count; i++)
        before[i] = items[i].place;

    pack_checked(&usual, PACK_DENSE);
    for (size_t i = 0; i < count; i++) {
        struct place now = items[i].place;
        ck_assert(now.page == before[i].page && now.x == before[i].x && now.y == before[i].y &&
                  now.rotated == before[i].rotated);
    }
    free(before);
}
END_TEST

static const struct {
    int sprites, longest, percent;
} fills[] = { { 40, 300, 88 }, { 300, 200, 94 }, { 3000, 300, 97 }, { 50000, 90, 98 } };

START_TEST(mixed_art_fills_its_pages)
{
    uint64_t seed = _i;
    struct page_rules rules = usual;
    rules.rotate = _i % 2;
    for (int i = 0; i < fills[_i / 2].sprites; i++)
        add(random_size(&seed, fills[_i / 2].longest), 0);
    pack_checked(&rules, PACK_DENSE);
    ck_assert_int_ge(percent_full(), fills[_i / 2].percent);
}
END_TEST

START_TEST(animations_stay_on_one_page_at_no_extra_page)
{
    uint64_t seed = _i;
    int groups = 0;
    /* Enough to fill four fifths of 2, 3 or 4 pages. */
    for (int64_t area = 0; area < (2 + _i % 3) * 2048 * 2048 * 8 / 10;) {
        int width = 100 + random_below(&seed, 200);
        struct size size = { width, 100 + random_below(&seed, 200) };
        add_animation(&seed, size, 12, ++groups);
        area += 13 * size.width * size.height;
    }
    struct page_rules rules = usual;
    rules.rotate = _i % 2;
    pack_checked(&rules, PACK_DENSE);
    ck_assert_uint_eq(page_count, 2 + _i % 3);
    ck_assert_int_eq(split_groups(groups), 0);
}
END_TEST

START_TEST(an_animation_is_split_rather_than_add_a_page)
{
    /* A page holds 25 of these. */
    for (int i = 0; i < 45; i++)
        add((struct size){ 400 + i % 5, 400 - i % 7 }, 1 + i % 3);
    pack_checked(&usual, PACK_DENSE);
    ck_assert_uint_eq(page_count, 2);
    ck_assert_int_eq(split_groups(3), 1);
}
END_TEST

START_TEST(an_animation_too_large_for_a_page_splits_no_other)
{
    uint64_t seed = 1;
    add_animation(&seed, (struct size){ 300, 300 }, 60, 1);
    for (int group = 2; group <= 6; group++)
        add_animation(&seed, (struct size){ 300, 300 }, 8, group);
    pack_checked(&usual, PACK_DENSE);
    ck_assert_uint_eq(page_count, 3);
    ck_assert_int_eq(split_groups(6), 1);
}
END_TEST

START_TEST(thousands_of_animations_stay_whole)
{
    uint64_t seed = 1;
    for (int group = 1; group <= 5000; group++)
        add_animation(&seed, _i ? random_size(&seed, 60) : (struct size){ 9, 9 }, 10, group);
    struct page_rules rules = usual;
    rules.max = 1200;
    pack_checked(&rules, PACK_DENSE);
    ck_assert_uint_gt(page_count, 3);
    ck_assert_int_eq(split_groups(5000), 0);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, sprites_lie_apart_on_pages_that_obey_the_rules, 0, RULE_VARIANTS);
    tcase_add_loop_test(tests, dense_pages_are_cut_to_what_they_use, 0, 8);
    tcase_add_loop_test(tests, plain_cases_take_the_least_pages_and_area, 0, ARRAY_LEN(exact));
    tcase_add_test(tests, the_same_items_get_the_same_places);
    tcase_add_loop_test(tests, mixed_art_fills_its_pages, 0, 2 * ARRAY_LEN(fills));
    tcase_add_loop_test(tests, animations_stay_on_one_page_at_no_extra_page, 0, 12);
    tcase_add_test(tests, an_animation_is_split_rather_than_add_a_page);
    tcase_add_test(tests, an_animation_too_large_for_a_page_splits_no_other);
    tcase_add_loop_test(tests, thousands_of_animations_stay_whole, 0, 2);
}
