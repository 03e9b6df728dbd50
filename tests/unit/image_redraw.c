/* A sprite that is redrawn in some rows equals one that is made anew. */
#include <string.h>

#include "image/redraw.h"
#include "tests/unit/image_fixtures.h"

static struct sprite_spec random_spec(uint64_t *seed, struct size size)
{
    static const double scales[] = { 1, 1, 0.5, 0.25, 0.83, 0.05, 1.7 };
    double scale = scales[random_below(seed, sizeof scales / sizeof *scales)];
    struct sprite_spec spec = { .size = { scaled_side(size.width, scale),
                                          scaled_side(size.height, scale) } };
    spec.filter = random_below(seed, FILTER_NEAREST + 1);
    spec.trim = random_below(seed, 2);
    int treatment = random_below(seed, 4);
    spec.premultiply = treatment == 0;
    spec.data = treatment == 1;
    return spec;
}

static void copy_rows(const struct image *to, const struct image *from, struct strip rows)
{
    memcpy(image_at(to, 0, rows.y), image_at(from, 0, rows.y), to->stride * rows.height);
}

/* Blank rows let a change move the trimmed box. */
static struct image random_source(uint64_t *seed, struct size size)
{
    struct image image = random_image(seed, size.width, size.height);
    int rows = random_below(seed, 3) ? random_below(seed, size.height) : size.height;
    int top = random_below(seed, 2) ? 0 : size.height - rows;
    if (random_below(seed, 2))
        paint(&image, (struct rect){ 0, top, size.width, rows }, (uint8_t[4]){ 0 });
    return image;
}

static void check_one(uint64_t *seed)
{
    struct size size;
    size.width = 1 + random_below(seed, 50);
    size.height = 1 + random_below(seed, 160);
    struct sprite_spec spec = random_spec(seed, size);
    struct image source = random_source(seed, size), other = random_source(seed, size);
    struct sprite earlier = sprite_of(&source, spec);

    struct strip changed = { .y = random_below(seed, size.height) };
    changed.height = 1 + random_below(seed, size.height - changed.y);
    copy_rows(&source, &other, changed);
    struct sprite wanted = sprite_of(&source, spec), redrawn;

    paint(&other, (struct rect){ 0, 0, size.width, size.height }, (uint8_t[]){ 255, 0, 255, 255 });
    copy_rows(&other, &source, redraw_inputs(size, &spec, changed));
    struct error err;
    ck_assert(
        sprite_redraw(&other, random_below(seed, 2), &spec, changed, &earlier, &redrawn, &err));
    ck_assert_int_eq(redrawn.x, wanted.x);
    ck_assert_int_eq(redrawn.y, wanted.y);
    ck_assert(digest_equal(redrawn.digest, wanted.digest));
    ck_assert_int_eq(redrawn.is_opaque, wanted.is_opaque);
    image_free(&source);
    image_free(&other);
    image_free(&earlier.image);
    image_free(&wanted.image);
    image_free(&redrawn.image);
}

START_TEST(a_redrawn_sprite_equals_a_new_one)
{
    uint64_t seed = 1;
    for (int i = 0; i < 1500; i++)
        check_one(&seed);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_redrawn_sprite_equals_a_new_one);
}
