#include "atlas/compose.h"

#include <stdlib.h>
#include <string.h>

#include "atlas/pack.h"
#include "base/memory.h"
#include "tests/support/harness.h"
#include "tests/unit/placing.h"

enum { SPRITES = 30, MAX_SIDE = 256 };

/* One page of noisy sprites, and what it should look like. */
static struct page_rules rules;
static struct size page;
static struct image images[SPRITES];
static struct drawing drawings[SPRITES];
static uint32_t expected[MAX_SIDE][MAX_SIDE];

static struct size size_of(const struct image *image)
{
    return (struct size){ image->width, image->height };
}

/* With rows further apart than they are long, and no texel clear. */
static struct image noise(uint64_t *seed, struct size size)
{
    size_t stride = 4 * ((size_t)size.width + 3);
    struct image image = { size.width, size.height, stride, xcalloc(stride, (size_t)size.height) };
    for (size_t i = 0; i < stride * size.height; i++)
        image.pixels[i] = (uint8_t)(1 + random_below(seed, 255));
    return image;
}

/* Pixel by pixel from the sprite's side, which is not how compose goes about it. */
static void expect(const struct drawing *drawing)
{
    const struct image *image = drawing->image;
    int margin = rules.padding / 2;
    for (int v = -margin; v < image->height + margin; v++) {
        for (int u = -margin; u < image->width + margin; u++) {
            int x = drawing->place.x + (drawing->place.rotated ? image->height - 1 - v : u);
            int y = drawing->place.y + (drawing->place.rotated ? u : v);
            const uint8_t *pixel = image_at(image, MIN(MAX(u, 0), image->width - 1),
                                            MIN(MAX(v, 0), image->height - 1));
            if (x >= 0 && x < page.width && y >= 0 && y < page.height)
                memcpy(&expected[y][x], pixel, 4);
        }
    }
}

static void make_page(uint64_t *seed, int padding)
{
    struct pack_item items[SPRITES] = { 0 };
    struct size *pages;
    rules = (struct page_rules){ .max = MAX_SIDE, .padding = padding, .rotate = true };
    for (int i = 0; i < SPRITES; i++)
        items[i].size = random_size(seed, 70);
    ck_assert_uint_eq(pack_atlas(&rules, PACK_DENSE, items, SPRITES, &pages), 1);
    page = pages[0];
    free(pages);

    int rotated = 0;
    for (int i = 0; i < SPRITES; i++) {
        images[i] = noise(seed, items[i].size);
        drawings[i] = (struct drawing){ &images[i], items[i].place };
        expect(&drawings[i]);
        rotated += items[i].place.rotated;
    }
    ck_assert(rotated > 0 && rotated < SPRITES);
}

static struct rect random_part(uint64_t *seed, struct size size)
{
    struct rect part;
    part.x = random_below(seed, 2) ? random_below(seed, size.width) : 0;
    part.y = random_below(seed, 2) ? random_below(seed, size.height) : 0;
    part.width = size.width - part.x;
    part.height = size.height - part.y;
    part.width -= random_below(seed, 2) ? random_below(seed, part.width) : 0;
    part.height -= random_below(seed, 2) ? random_below(seed, part.height) : 0;
    return part;
}

/* Composes the area in bands of any height. Returns the page's texels that are not as expected. */
static struct rect difference(uint64_t *seed, struct rect area)
{
    struct composition composition = { area, rules.padding, drawings, SPRITES, 1, NULL };
    struct rows rows = compose(&composition);
    struct image out = noise(seed, rows.size);
    for (int y = 0, height; y < area.height; y += height) {
        height = 1 + random_below(seed, MIN(area.height - y, 40));
        struct image band = image_view(&out, (struct rect){ 0, y, area.width, height });
        rows.fill(rows.context, y, &band);
    }

    int left = MAX_SIDE;
    int top = MAX_SIDE;
    int right = 0;
    int bottom = 0;
    for (int y = area.y; y < area.y + area.height; y++) {
        for (int x = area.x; x < area.x + area.width; x++) {
            if (memcmp(image_at(&out, x - area.x, y - area.y), &expected[y][x], 4) == 0)
                continue;
            left = MIN(left, x);
            top = MIN(top, y);
            right = MAX(right, x + 1);
            bottom = y + 1;
        }
    }
    free(out.pixels);
    return (struct rect){ left, top, right - left, bottom - top };
}

START_TEST(a_rotated_sprite_is_turned_clockwise_with_its_edges_repeated)
{
    struct image image = { 3, 2, 12, (uint8_t[]){ "aaaabbbbccccddddeeeeffff" } };
    struct drawing drawing = { &image, { .x = 1, .y = 1, .rotated = true } };
    struct composition composition = { { 0, 0, 5, 5 }, 2, &drawing, 1, 1, NULL };
    uint8_t texels[25][4];
    struct rows rows = compose(&composition);
    rows.fill(rows.context, 0, &(struct image){ 5, 5, 20, texels[0] });

    char picture[26] = "";
    for (int i = 0; i < 25; i++)
        picture[i] = (char)(texels[i][3] ? texels[i][3] : '.');
    ck_assert_str_eq(picture, "ddaa.ddaa.eebb.ffcc.ffcc.");
}
END_TEST

START_TEST(any_rectangle_equals_that_part_of_the_page)
{
    uint64_t seed = _i;
    make_page(&seed, _i % 4 * 2);
    ck_assert(rect_is_empty(difference(&seed, (struct rect){ 0, 0, page.width, page.height })));
    for (int round = 0; round < 100; round++) {
        struct rect area = random_part(&seed, page);
        if (round % 2)
            area = (struct rect){ area.x, area.y, MIN(area.width, 2), MIN(area.height, 2) };
        ck_assert(rect_is_empty(difference(&seed, area)));
    }
}
END_TEST

START_TEST(a_footprint_is_exactly_what_a_repaint_changes)
{
    uint64_t seed = _i;
    make_page(&seed, _i % 4 * 2);
    for (int i = 0; i < SPRITES; i++) {
        struct rect part = random_part(&seed, size_of(&images[i]));
        for (int y = 0; y < part.height; y++)
            for (int x = 0; x < part.width; x++)
                *image_at(&images[i], part.x + x, part.y + y) ^= 1;

        struct rect changed = difference(&seed, (struct rect){ 0, 0, page.width, page.height });
        struct rect footprint =
            compose_footprint(page, rules.padding, 1, drawings[i].place, size_of(&images[i]), part);
        ck_assert(rect_contains(changed, footprint) && rect_contains(footprint, changed));
        expect(&drawings[i]);
    }
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_rotated_sprite_is_turned_clockwise_with_its_edges_repeated);
    tcase_add_loop_test(tests, any_rectangle_equals_that_part_of_the_page, 0, 12);
    tcase_add_loop_test(tests, a_footprint_is_exactly_what_a_repaint_changes, 0, 8);
}
