/* Scaling: against its definition, against ImageMagick, and the same on every CPU. */
#include <math.h>
#include <stdlib.h>

#include "base/memory.h"
#include "image/kernels.h"
#include "image/sprite.h"
#include "tests/unit/image_fixtures.h"

enum { FILTERS = FILTER_NEAREST + 1 };

static int random_side(uint64_t *seed, int side)
{
    static const double scales[] = { 1, 0.5, 0.25, 0.75, 0.375, 0.1, 0.03, 1.5, 2 };
    if (random_below(seed, 3) == 0)
        return 1 + random_below(seed, 2 * side);
    return scaled_side(side, scales[random_below(seed, ARRAY_LEN(scales))]);
}

static struct sprite_spec random_spec(uint64_t *seed, const struct image *source)
{
    struct sprite_spec spec = { .filter = random_below(seed, FILTERS) };
    spec.size.width = random_side(seed, source->width);
    spec.size.height = random_side(seed, source->height);
    spec.wrap = random_below(seed, 3) == 0;
    spec.data = random_below(seed, 4) == 0;
    return spec;
}

/* The weight of source pixel j in output pixel i, as the textbooks give it. */
static double plain_weight(enum filter filter, int from, int to, int i, int j)
{
    if (from == to || filter == FILTER_NEAREST)
        return j == (2 * i + 1) * from / (2 * to);
    double ratio = (double)from / to;
    if (filter == FILTER_BOX)
        return fmax(0, fmin(j + 1, (i + 1) * ratio) - fmax(j, i * ratio));
    double x = fabs(j + 0.5 - (i + 0.5) * ratio) / fmax(1, ratio);
    if (filter == FILTER_LANCZOS)
        return x >= 3 ? 0 : x == 0 ? 1 : 3 * sin(M_PI * x) * sin(M_PI * x / 3) / pow(M_PI * x, 2);
    if (x < 1)
        return 7.0 / 6 * pow(x, 3) - 2 * x * x + 8.0 / 9;
    return x < 2 ? -7.0 / 18 * pow(x, 3) + 2 * x * x - 10.0 / 3 * x + 16.0 / 9 : 0;
}

/* `to` rows of `from` weights, with those past the edges folded in. */
static double *plain_weights(struct sprite_spec spec, int from, int to)
{
    double *weights = xcalloc((size_t)from * to, sizeof *weights);
    for (int i = 0; i < to; i++) {
        double sum = 0;
        for (int j = -4 * from; j < 5 * from; j++) {
            double weight = plain_weight(spec.filter, from, to, i, j);
            int inside = spec.wrap ? (j + 4 * from) % from : MAX(0, MIN(j, from - 1));
            weights[i * from + inside] += weight;
            sum += weight;
        }
        for (int j = 0; j < from; j++)
            weights[i * from + j] /= sum;
    }
    return weights;
}

static double light_of(double value)
{
    return value <= 0.04045 ? value / 12.92 : pow((value + 0.055) / 1.055, 2.4);
}

static double value_of(double light)
{
    return light <= 0.0031308 ? light * 12.92 : 1.055 * pow(light, 1 / 2.4) - 0.055;
}

/* How far a pixel is from the exact result, in levels. */
static double error_of_pixel(const struct image *source, bool data, const double *across,
                             const double *down, const uint8_t *pixel)
{
    double sums[4] = { 0 };
    for (int y = 0; y < source->height; y++) {
        for (int x = 0; down[y] != 0 && x < source->width; x++) {
            const uint8_t *in = image_at(source, x, y);
            for (int c = 0; across[x] != 0 && c < 4; c++)
                sums[c] += across[x] * down[y] *
                           (data || c == 3 ? in[c] : light_of(in[c] / 255.0) * in[3]);
        }
    }
    double most = 0;
    for (int c = data || pixel[3] ? 0 : 3; c < 4; c++) {
        double exact = data || c == 3 ? sums[c] : 255 * value_of(sums[c] / sums[3]);
        most = fmax(most, fabs(pixel[c] - fmax(0, fmin(exact, 255))));
    }
    return most;
}

START_TEST(result_is_the_definition_rounded)
{
    uint64_t seed = 1;
    for (int round = 0; round < 400; round++) {
        int width = 1 + random_below(&seed, 60);
        struct image source = random_image(&seed, width, 1 + random_below(&seed, 90));
        struct sprite_spec spec = random_spec(&seed, &source);
        struct sprite sprite = sprite_of(&source, spec);
        double *across = plain_weights(spec, source.width, spec.size.width);
        double *down = plain_weights(spec, source.height, spec.size.height);
        double most = 0;
        for (int y = 0; y < spec.size.height; y++)
            for (int x = 0; x < spec.size.width; x++)
                most = fmax(most, error_of_pixel(&source, spec.data, across + x * source.width,
                                                 down + y * source.height,
                                                 image_at(&sprite.image, x, y)));
        ck_assert_msg(most < 0.65, "round %d is off by %g", round, most);
        free(across);
        free(down);
        image_free(&sprite.image);
        image_free(&source);
    }
}
END_TEST

START_TEST(bytes_depend_on_neither_cpu_nor_other_specs)
{
    uint64_t seed = 2;
    struct digest all = { 0 };
    for (int round = 0; round < 400; round++) {
        int width = 1 + random_below(&seed, 150);
        struct image source = random_image(&seed, width, 1 + random_below(&seed, 150));
        struct sprite_spec specs[4];
        struct sprite together[4];
        for (size_t i = 0; i < ARRAY_LEN(specs); i++) {
            specs[i] = random_spec(&seed, &source);
            specs[i].trim = random_below(&seed, 2);
            specs[i].premultiply = random_below(&seed, 4) == 0;
        }
        struct error err;
        ck_assert(sprites_make_with(&kernels_portable, &source, specs, 4, together, &err));
        for (size_t i = 0; i < ARRAY_LEN(specs); i++) {
            struct sprite alone = sprite_of(&source, specs[i]);
            ck_assert_msg(distance_between(&alone.image, &together[i].image) == 0 &&
                              alone.x == together[i].x && alone.y == together[i].y,
                          "round %d, spec %zu", round, i);
            digest_mix(&all, alone.digest);
            image_free(&alone.image);
            image_free(&together[i].image);
        }
        image_free(&source);
    }
    /* The same on x86-64 and on AArch64. If it changes, so must the pipeline's version. */
    struct digest_hex hex = digest_hex(all);
    ck_assert_str_eq(hex.text, "7f19bea544d7bea3bc19be7beee671d3");
}
END_TEST

static void check_stays_flat(struct size from, struct sprite_spec spec, const uint8_t *colour)
{
    struct image source = flat_image(from.width, from.height, colour);
    struct image expected = flat_image(spec.size.width, spec.size.height, colour);
    struct sprite sprite = sprite_of(&source, spec);
    ck_assert_int_eq(distance_between(&sprite.image, &expected), 0);
    image_free(&sprite.image);
    image_free(&expected);
    image_free(&source);
}

START_TEST(flat_colour_stays_exact)
{
    uint64_t seed = 3;
    for (int level = 0; level < 256; level++) {
        struct sprite_spec spec = random_spec(&seed, &(struct image){ .width = 37, .height = 23 });
        spec.filter = _i;
        uint8_t colour[] = { level, 255 - level, level * 7, 255 };
        check_stays_flat((struct size){ 37, 23 }, spec, colour);
        colour[3] = MAX(level, 1);
        check_stays_flat((struct size){ 37, 23 }, spec, colour);
    }
    struct sprite_spec to_one = { .size = { 1, 1 }, .filter = _i, .trim = true };
    const uint8_t colour[] = { 254, 128, 1, 255 };
    check_stays_flat((struct size){ 3, 1 }, to_one, colour);
    check_stays_flat((struct size){ IMAGE_MAX_SIDE, 2 }, to_one, colour);
    check_stays_flat((struct size){ 2, IMAGE_MAX_SIDE }, to_one, colour);
}
END_TEST

START_TEST(red_beside_transparent_black_has_no_dark_fringe)
{
    struct image source = flat_image(40, 40, (const uint8_t[4]){ 0 });
    paint(&source, (struct rect){ 9, 11, 17, 15 }, (const uint8_t[]){ 255, 0, 0, 255 });
    struct sprite sprite =
        sprite_of(&source, (struct sprite_spec){ .size = { 20, 20 }, .filter = _i, .trim = true });
    ck_assert_int_ge(sprite.image.width, 8);
    for (int y = 0; y < sprite.image.height; y++)
        for (int x = 0; x < sprite.image.width; x++)
            if (image_at(&sprite.image, x, y)[3] > 0)
                ck_assert_mem_eq(image_at(&sprite.image, x, y), "\xff\0\0", 3);
    image_free(&sprite.image);
    image_free(&source);
}
END_TEST

START_TEST(still_feature_does_not_jitter_as_the_trim_box_changes)
{
    int side = _i ? 48 : 32;
    struct sprite frames[4];
    struct image features[4];
    for (int i = 0; i < 4; i++) {
        struct image source = flat_image(64, 64, (const uint8_t[4]){ 0 });
        paint(&source, (struct rect){ 37, 39, 9, 6 }, (const uint8_t[]){ 20, 200, 90, 255 });
        paint(&source, (struct rect){ 4 + i, 9 - i, 5, 5 }, (const uint8_t[]){ 9, 9, 9, 255 });
        paint(&source, (struct rect){ 57, 57, 3 + i, 3 }, (const uint8_t[]){ 9, 9, 9, 255 });
        frames[i] =
            sprite_of(&source, (struct sprite_spec){ .size = { side, side }, .trim = true });
        struct rect feature = { side / 2 - frames[i].x, side / 2 - frames[i].y, side / 4,
                                side / 4 };
        features[i] = image_view(&frames[i].image, feature);
        ck_assert_int_eq(distance_between(&features[i], &features[0]), 0);
        image_free(&source);
    }
    for (int i = 0; i < 4; i++)
        image_free(&frames[i].image);
}
END_TEST

static const struct {
    enum filter filter;
    const char *name;
    struct size size;
} peers[] = {
    { FILTER_MITCHELL, "Mitchell", { 80, 60 } },  { FILTER_MITCHELL, "Mitchell", { 40, 30 } },
    { FILTER_MITCHELL, "Mitchell", { 120, 47 } }, { FILTER_MITCHELL, "Mitchell", { 240, 200 } },
    { FILTER_LANCZOS, "Lanczos", { 80, 60 } },    { FILTER_BOX, "Box", { 40, 30 } },
};

START_TEST(result_equals_imagemagick_in_linear_light)
{
    /* ImageMagick clips between its two passes and treats edges in its own way, so the picture has
     * a blank margin and keeps clear of black, white and full alpha. */
    struct image source = magick_image("-seed 1 -size 120x80 plasma:fractal +level 40%,85% "
                                       "'(' -size 120x80 radial-gradient:gray80-gray10 ')' "
                                       "-alpha off -compose CopyOpacity -composite -compose Over "
                                       "-bordercolor none -border 20",
                                       (struct size){ 160, 120 });
    save_png("in.png", &source);
    struct size size = peers[_i].size;
    char *arguments = xformat("in.png -colorspace RGB -filter %s -resize %dx%d! -colorspace sRGB",
                              peers[_i].name, size.width, size.height);
    struct image expected = magick_image(arguments, size);
    struct sprite sprite =
        sprite_of(&source, (struct sprite_spec){ .size = size, .filter = peers[_i].filter });
    /* Under the faintest alpha, colour is mostly rounding error. */
    for (size_t i = 0; i < expected.stride * expected.height; i += 4)
        if (expected.pixels[i + 3] < 8)
            memcpy(expected.pixels + i, sprite.image.pixels + i, 3);
    ck_assert_int_le(distance_between(&sprite.image, &expected), 1);
    free(arguments);
    image_free(&sprite.image);
    image_free(&expected);
    image_free(&source);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, result_is_the_definition_rounded);
    tcase_add_test(tests, bytes_depend_on_neither_cpu_nor_other_specs);
    tcase_add_loop_test(tests, flat_colour_stays_exact, 0, FILTERS);
    tcase_add_loop_test(tests, red_beside_transparent_black_has_no_dark_fringe, 0, FILTERS);
    tcase_add_loop_test(tests, still_feature_does_not_jitter_as_the_trim_box_changes, 0, 2);
    if (have_magick())
        tcase_add_loop_test(tests, result_equals_imagemagick_in_linear_light, 0, ARRAY_LEN(peers));
}
