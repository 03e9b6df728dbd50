/* The palette quantiser. */
#include "lossy/quantise.h"

#include <stdlib.h>

#include "base/memory.h"
#include "image/pixel.h"
#include "lossy/palette.h"
#include "tests/unit/image_fixtures.h"

static const uint8_t clear[4] = { 0 };

static struct quantised quantised_of(const struct original *original, double fidelity,
                                     struct pool *pool)
{
    struct quantised quantised;
    struct error err;
    ck_assert(quantise(original, fidelity, pool, &quantised, &err));
    return quantised;
}

static struct buffer file_of(const struct quantised *quantised)
{
    struct buffer file = { 0 };
    struct error err;
    ck_assert(quantised_encode(quantised, &file, &err));
    return file;
}

static void random_colour(uint64_t *seed, uint8_t *colour)
{
    for (int channel = 0; channel < 4; channel++)
        colour[channel] = random_below(seed, 256);
}

/* Opaque, with colour that changes slowly in two directions. */
static void paint_sky(const struct image *image, struct rect area)
{
    for (int y = 0; y < area.height; y++)
        for (int x = 0; x < area.width; x++)
            memcpy(image_at(image, area.x + x, area.y + y),
                   (const uint8_t[]){ 20 + x * 2 / 3, 40 + y * 2 / 3, 200 - x / 3, 255 }, 4);
}

static void premultiply(const struct image *image)
{
    for (int y = 0; y < image->height; y++)
        for (int x = 0; x < image->width; x++)
            for (uint8_t *pixel = image_at(image, x, y), channel = 0; channel < 3; channel++)
                pixel[channel] = pixel[channel] * pixel[3] / 255;
}

START_TEST(search_finds_the_nearest_entry_from_any_guess)
{
    uint64_t seed = 1;
    struct palette *palette = xcalloc(1, sizeof *palette);
    uint8_t colour[4];
    for (; palette->count < PALETTE_MAX; palette->count++) {
        random_colour(&seed, colour);
        colour[3] = palette->count % 2 ? colour[3] : 255;
        palette_set(palette, palette->count, colour);
    }
    palette_link(palette);
    for (int i = 0; i < 500; i++) {
        random_colour(&seed, colour);
        float4 point = point_of(colour, false);
        bool must_be_opaque = i % 2;
        float least = INFINITY;
        for (int entry = 0; entry < PALETTE_MAX; entry++)
            if (!must_be_opaque || palette_is_opaque(palette, entry))
                least = MIN(least, squared_distance(point, palette->points[entry]));
        int found = palette_nearest(palette, point, must_be_opaque, 2 * (i % 128));
        ck_assert(squared_distance(point, palette->points[found]) == least);
    }
    free(palette);
}
END_TEST

START_TEST(any_page_keeps_its_coverage_and_is_written_as_measured)
{
    uint64_t seed = _i;
    int width = 1 + (int)random_below(&seed, 4 + 10 * _i);
    int height = 1 + (int)random_below(&seed, 4 + 10 * _i);
    struct image page = random_image(&seed, width, height);
    const struct rect overlapping[] = { { 0, 0, (width + 1) / 2, height },
                                        { 0, 0, width, (height + 1) / 2 } };
    struct original original = { &page, overlapping, _i % 3, _i % 2 };
    if (original.is_premultiplied)
        premultiply(&page);
    struct quantised quantised = quantised_of(&original, 24 + 2 * _i, NULL);

    struct buffer file = file_of(&quantised);
    struct image shown = decoded(buffer_bytes(&file));
    ck_assert_int_eq(distance_between(&shown, &quantised.image), 0);
    struct closeness closeness = closeness_of(&original, &shown);
    ck_assert(closeness.keeps_coverage);
    ck_assert_uint_eq(closeness.page.sum, quantised.closeness.page.sum);
    for (int i = 0; original.is_premultiplied && i < quantised.colour_count; i++)
        for (int channel = 0; channel < 3; channel++)
            ck_assert_int_le(quantised.colours[i][channel], quantised.colours[i][3]);
    image_free(&shown);
    buffer_free(&file);
    quantised_free(&quantised);
    image_free(&page);
}
END_TEST

START_TEST(colours_that_fit_are_exact_at_any_fidelity)
{
    static const int visible_counts[] = { 0, 1, 255, 256 };
    uint64_t seed = 7;
    struct image page = flat_image(16, 16, clear);
    for (int i = 0; i < 256; i++) {
        uint8_t *pixel = image_at(&page, i % 16, i / 16);
        random_colour(&seed, pixel);
        pixel[0] = i;
        pixel[3] = i < visible_counts[_i] ? MAX(pixel[3], 1) : 0;
    }
    struct quantised quantised = quantised_of(&(struct original){ .image = &page }, 20, NULL);
    ck_assert_uint_eq(quantised.closeness.page.sum, 0);
    quantised_free(&quantised);
    image_free(&page);
}
END_TEST

START_TEST(lower_fidelity_is_met_with_fewer_colours_and_bytes)
{
    struct image page = flat_image(128, 128, clear);
    paint_sky(&page, (struct rect){ 0, 0, 128, 128 });
    size_t last_size = SIZE_MAX;
    int last_count = PALETTE_MAX + 1;
    for (int fidelity = 42; fidelity >= 26; fidelity -= 8) {
        struct quantised quantised =
            quantised_of(&(struct original){ .image = &page }, fidelity, NULL);
        struct buffer file = file_of(&quantised);
        ck_assert(closeness_meets(&quantised.closeness, fidelity));
        ck_assert_int_lt(quantised.colour_count, last_count);
        ck_assert_uint_lt(file.size, last_size);
        last_count = quantised.colour_count;
        last_size = file.size;
        buffer_free(&file);
        quantised_free(&quantised);
    }
    image_free(&page);
}
END_TEST

/* It has more colours than the histogram has cells, and more rows than one thread takes. */
START_TEST(noise_misses_and_is_the_same_on_any_number_of_threads)
{
    uint64_t seed = 3;
    struct image page = flat_image(80, 300, clear);
    for (int y = 0; y < page.height; y++)
        for (int x = 0; x < page.width; x++)
            random_colour(&seed, image_at(&page, x, y));
    struct original original = { .image = &page };
    struct pool *pool = pool_new(3, 0);
    struct quantised alone = quantised_of(&original, 40, NULL);
    struct quantised shared = quantised_of(&original, 40, pool);
    ck_assert(!closeness_meets(&alone.closeness, 40));
    ck_assert(alone.closeness.keeps_coverage);
    ck_assert_int_eq(distance_between(&alone.image, &shared.image), 0);
    quantised_free(&shared);
    quantised_free(&alone);
    pool_free(pool);
    image_free(&page);
}
END_TEST

START_TEST(tiny_sprites_keep_colours_of_their_own)
{
    enum { DOTS = 40 };
    uint64_t seed = 5;
    struct image page = flat_image(200, 204, clear);
    struct rect sprites[1 + DOTS] = { { 0, 4, 200, 200 } };
    paint_sky(&page, sprites[0]);
    for (int i = 1; i <= DOTS; i++) {
        sprites[i] = (struct rect){ 4 * i, 0, 1, 1 };
        random_colour(&seed, image_at(&page, 4 * i, 0));
    }
    struct original original = { &page, sprites, ARRAY_LEN(sprites), false };
    struct quantised quantised = quantised_of(&original, 38, NULL);
    ck_assert(closeness_meets(&quantised.closeness, 38));
    ck_assert_double_le(distortion_mean(quantised.closeness.worst_sprite),
                        4 * distortion_mean(quantised.closeness.page));
    quantised_free(&quantised);
    image_free(&page);
}
END_TEST

/* The squared error that is left when the eye blurs squares of 4 pixels, for each pixel. */
static double blurred_error(const struct image *a, const struct image *b)
{
    double sum = 0;
    for (int top = 0; top < a->height; top += 4) {
        for (int left = 0; left < a->width; left += 4) {
            float4 error = { 0 };
            for (int i = 0; i < 16; i++)
                error += point_of(image_at(a, left + i % 4, top + i / 4), false) -
                         point_of(image_at(b, left + i % 4, top + i / 4), false);
            sum += point_dot(error, error) / 16;
        }
    }
    return sum / (a->width * a->height);
}

START_TEST(gradient_is_dithered_and_flat_fills_are_not)
{
    enum { FILLS = 16 };
    struct image page = flat_image(256, 268, clear);
    struct rect sky = { 0, 0, 256, 256 };
    paint_sky(&page, sky);
    struct rect fills[FILLS];
    for (int i = 0; i < FILLS; i++) {
        fills[i] = (struct rect){ 16 * i, 258, 14, 10 };
        paint(&page, fills[i], image_at(&page, 16 * i + 3, 15 * i));
    }
    struct quantised quantised = quantised_of(&(struct original){ .image = &page }, 36, NULL);

    struct image source = image_view(&page, sky), copy = image_view(&quantised.image, sky);
    double sharp_error = 4 * distortion_mean(distortion_between(&source, &copy, false));
    ck_assert_double_lt(blurred_error(&source, &copy), sharp_error / 4);
    for (int i = 0; i < FILLS; i++) {
        struct image fill = image_view(&quantised.image, fills[i]);
        struct image flat = flat_image(fill.width, fill.height, fill.pixels);
        ck_assert_int_eq(distance_between(&fill, &flat), 0);
        image_free(&flat);
    }
    quantised_free(&quantised);
    image_free(&page);
}
END_TEST

/* With a sky the palette has to be fitted, and without one it is exact. */
START_TEST(colour_stays_under_the_clear_and_faint_pixels_at_an_edge)
{
    static const uint8_t colours[][3] = { { 255, 255, 255 }, { 250, 30, 20 }, { 10, 240, 60 } };
    struct image page = flat_image(128, 140, clear);
    if (_i)
        paint_sky(&page, (struct rect){ 0, 12, 128, 128 });
    for (int i = 0; i < 3; i++) {
        struct rect square = { 2 + 10 * i, 2, 6, 6 };
        uint8_t colour[4] = { colours[i][0], colours[i][1], colours[i][2], i };
        paint(&page, rect_grow(square, 1), colour);
        colour[3] = 255;
        paint(&page, square, colour);
    }
    struct quantised quantised = quantised_of(&(struct original){ .image = &page }, 36, NULL);
    for (int i = 0; i < 3; i++)
        for (int channel = 0; channel < 3; channel++)
            ck_assert_int_le(
                abs(image_at(&quantised.image, 1 + 10 * i, 4)[channel] - colours[i][channel]), 8);
    ck_assert_uint_eq(pixel_load(image_at(&quantised.image, 100, 4)), 0);
    quantised_free(&quantised);
    image_free(&page);
}
END_TEST

START_TEST(premultiplied_light_stays_under_alpha_0)
{
    struct image page = flat_image(16, 16, clear);
    paint(&page, (struct rect){ 2, 2, 4, 4 }, (const uint8_t[]){ 200, 100, 0, 0 });
    paint(&page, (struct rect){ 8, 8, 4, 4 }, (const uint8_t[]){ 90, 20, 0, 40 });
    struct original original = { .image = &page, .is_premultiplied = true };
    struct quantised quantised = quantised_of(&original, 40, NULL);
    ck_assert_int_eq(distance_between(&page, &quantised.image), 0);
    quantised_free(&quantised);
    image_free(&page);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, search_finds_the_nearest_entry_from_any_guess);
    tcase_add_loop_test(tests, any_page_keeps_its_coverage_and_is_written_as_measured, 0, 12);
    tcase_add_loop_test(tests, colours_that_fit_are_exact_at_any_fidelity, 0, 4);
    tcase_add_test(tests, lower_fidelity_is_met_with_fewer_colours_and_bytes);
    tcase_add_test(tests, noise_misses_and_is_the_same_on_any_number_of_threads);
    tcase_add_test(tests, tiny_sprites_keep_colours_of_their_own);
    tcase_add_test(tests, gradient_is_dithered_and_flat_fills_are_not);
    tcase_add_loop_test(tests, colour_stays_under_the_clear_and_faint_pixels_at_an_edge, 0, 2);
    tcase_add_test(tests, premultiplied_light_stays_under_alpha_0);
}
