/* What lossy/search.h promises, measured here without the help of lossy/. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/abandon.h"
#include "base/memory.h"
#include "codec/avif.h"
#include "image/bleed.h"
#include "lossy/ladder.h"
#include "lossy/sample.h"
#include "lossy/search.h"
#include "tests/unit/image_fixtures.h"

enum { PNG = 1 << CONTAINER_PNG, PNG8 = 1 << CONTAINER_PNG8 };
enum { WEBP = 1 << CONTAINER_WEBP, AVIF = 1 << CONTAINER_AVIF, AUTO = PNG | PNG8 | WEBP | AVIF };
static const unsigned choices[] = { PNG8, WEBP, AVIF, AUTO };

enum { SIDE = 32, ACROSS = 3, SPRITES = ACROSS * ACROSS };

static struct error err;

typedef void painter(int sprite, int x, int y, uint64_t *seed, uint8_t *pixel);

/* A soft disc or a tile, each in colours of its own. */
static void painting(int sprite, int x, int y, uint64_t *seed, uint8_t *pixel)
{
    pixel[0] = 20 * sprite + 2 * x + random_below(seed, 3);
    pixel[1] = 200 - 11 * sprite - 2 * y + random_below(seed, 3);
    pixel[2] = sprite * 67 % 150 + x * y / 12;
    int fade = 400 - 2 * ((x - 16) * (x - 16) + (y - 16) * (y - 16));
    pixel[3] = sprite % 2 ? 255 : MAX(MIN(fade, 255), 0);
}

static void noise_among_flats(int sprite, int x, int y, uint64_t *seed, uint8_t *pixel)
{
    (void)x, (void)y;
    for (int channel = 0; channel < 3; channel++)
        pixel[channel] = sprite == 4 ? 96 + random_below(seed, 64) : 128;
    pixel[3] = 255;
}

static void clashing(int sprite, int x, int y, uint64_t *seed, uint8_t *pixel)
{
    (void)seed;
    for (int channel = 0; channel < 3; channel++)
        pixel[channel] = channel == sprite % 2 ? 240 - x - y : 30;
    pixel[3] = 255;
}

struct page {
    struct image image;
    struct rect sprites[SPRITES];
    bool is_premultiplied;
};

/* As atlasd lays one out: bled, and with each sprite's edge repeated into the gap. */
static struct page page_of(painter *paint_pixel, bool is_premultiplied)
{
    struct page page = {
        flat_image(ACROSS * (SIDE + 2), ACROSS * (SIDE + 2), (uint8_t[4]){ 0 }),
        .is_premultiplied = is_premultiplied,
    };
    uint64_t seed = 1;
    for (int i = 0; i < SPRITES; i++) {
        struct rect rect = { i % ACROSS * (SIDE + 2) + 1, i / ACROSS * (SIDE + 2) + 1, SIDE, SIDE };
        page.sprites[i] = rect;
        struct image sprite = image_view(&page.image, rect);
        for (int y = 0; y < SIDE; y++)
            for (int x = 0; x < SIDE; x++) {
                uint8_t *pixel = image_at(&sprite, x, y);
                paint_pixel(i, x, y, &seed, pixel);
                for (int channel = 0; is_premultiplied && channel < 3; channel++)
                    pixel[channel] = pixel[channel] * pixel[3] / 255;
            }
        if (!is_premultiplied)
            ck_assert(bleed_copy(kernels_for_this_cpu(), &sprite, &sprite, false, false, &err));
        for (int y = -1; y <= SIDE; y++)
            for (int x = -1; x <= SIDE; x++)
                memmove(image_at(&page.image, rect.x + x, rect.y + y),
                        image_at(&sprite, MIN(MAX(x, 0), SIDE - 1), MIN(MAX(y, 0), SIDE - 1)), 4);
    }
    return page;
}

static struct original original_of(const struct page *page)
{
    return (struct original){ &page->image, page->sprites, SPRITES, page->is_premultiplied };
}

static bool lacks(unsigned containers)
{
    for (enum container container = 0; container < CONTAINER_COUNT; container++)
        if (containers == 1U << container && atlasd_containers[container].missing)
            return printf("SKIP: %s\n", atlasd_containers[container].missing);
    return false;
}

static struct encoded smallest(struct search search)
{
    struct encoded encoded;
    ck_assert_msg(search_smallest(&search, &encoded, &err), "%s", err.message);
    return encoded;
}

/* Frees the file. */
static struct image texels_of(enum container container, struct buffer *file)
{
    struct image image;
    if (container == CONTAINER_AVIF)
        ck_assert_msg(decode_avif(buffer_bytes(file), &image, &err), "%s", err.message);
    else
        image = decoded(buffer_bytes(file));
    buffer_free(file);
    return image;
}

static double psnr_in(const struct page *page, const struct image *copy, struct rect area)
{
    double sum = 0, count = 0;
    for (int y = area.y; y < area.y + area.height; y++)
        for (int x = area.x; x < area.x + area.width; x++) {
            const uint8_t *a = image_at(&page->image, x, y), *b = image_at(copy, x, y);
            for (int i = 0; i < 4 && (a[3] || b[3]); i++, count++) {
                bool is_weighed = i < 3 && !page->is_premultiplied;
                sum += pow(is_weighed ? (a[i] * a[3] - b[i] * b[3]) / 255.0 : a[i] - b[i], 2);
            }
        }
    return 10 * log10(255 * 255 * count / sum);
}

/* Gives the page's PSNR. */
static double assert_close(const struct page *page, const struct image *copy, double fidelity)
{
    for (int i = 0; i < SPRITES; i++)
        ck_assert_double_ge(psnr_in(page, copy, page->sprites[i]), fidelity - SPRITE_SHORTFALL);
    int spoilt = 0;
    for (int y = 0; y < copy->height; y++)
        for (int x = 0; x < copy->width; x++) {
            const uint8_t *was = image_at(&page->image, x, y), *is = image_at(copy, x, y);
            spoilt += (was[3] == 0 || was[3] == 255) && is[3] != was[3];
            spoilt += page->is_premultiplied && !was[3] && (is[0] || is[1] || is[2]);
        }
    ck_assert_int_eq(spoilt, 0);
    double psnr = psnr_in(page, copy, (struct rect){ 0, 0, copy->width, copy->height });
    ck_assert_double_ge(psnr, fidelity);
    return psnr;
}

START_TEST(the_page_and_its_sprites_are_close_and_keep_their_coverage)
{
    unsigned containers = choices[_i / 2];
    if (lacks(containers))
        return;
    struct page page = page_of(painting, _i % 2);
    size_t coarser_size = 0;
    for (int fidelity = 34; fidelity <= 46; fidelity += 12) {
        struct encoded found =
            smallest((struct search){ original_of(&page), containers, fidelity, NULL });
        ck_assert(containers & 1U << found.container ||
                  (containers == PNG8 && found.container == CONTAINER_PNG));
        if (!page.is_premultiplied)
            ck_assert_uint_gt(found.file.size, coarser_size);
        coarser_size = found.file.size;
        struct image copy = texels_of(found.container, &found.file);
        double psnr = assert_close(&page, &copy, fidelity);
        ck_assert(psnr == found.psnr || fabs(psnr - found.psnr) < 1e-6);
        image_free(&copy);
    }
    image_free(&page.image);
}
END_TEST

START_TEST(easy_sprites_do_not_hide_a_hard_one)
{
    if (lacks(choices[_i]))
        return;
    struct page page = page_of(noise_among_flats, false);
    struct encoded found = smallest((struct search){ original_of(&page), choices[_i], 40, NULL });
    struct image copy = texels_of(found.container, &found.file);
    assert_close(&page, &copy, 40);
    ck_assert_double_eq_tol(psnr_in(&page, &copy, page.sprites[4]), found.worst_sprite_psnr, 1e-6);
    image_free(&copy);
    image_free(&page.image);
}
END_TEST

/* The most by which a channel's mean has moved. */
static double tint_of(const struct page *page, const struct image *copy, struct rect line)
{
    double most = 0;
    for (int channel = 0; channel < 3; channel++) {
        double sum = 0;
        for (int y = line.y; y < line.y + line.height; y++)
            for (int x = line.x; x < line.x + line.width; x++)
                sum += image_at(copy, x, y)[channel] - image_at(&page->image, x, y)[channel];
        most = fmax(most, fabs(sum) / SIDE);
    }
    return most;
}

static double tint_round_the_middle(const struct page *page, size_t sprite_count, unsigned codec,
                                    double fidelity)
{
    struct original original = original_of(page);
    original.sprite_count = sprite_count;
    struct trial found = { 0 };
    ck_assert_msg(climb_ladders(codec, &original, fidelity, &found, &err), "%s", err.message);
    if (!found.file.size)
        return 0;
    struct image copy = texels_of(found.container, &found.file);
    struct rect sprite = page->sprites[4];
    static const int lines[] = { -1, 0, SIDE - 1, SIDE };
    double most = 0;
    for (int i = 0; i < 4; i++) {
        most = fmax(most,
                    tint_of(page, &copy, (struct rect){ sprite.x + lines[i], sprite.y, 1, SIDE }));
        most = fmax(most,
                    tint_of(page, &copy, (struct rect){ sprite.x, sprite.y + lines[i], SIDE, 1 }));
    }
    image_free(&copy);
    return most;
}

START_TEST(no_colour_leaks_into_a_sprite_or_its_half_of_the_gap)
{
    unsigned codec = _i ? AVIF : WEBP;
    if (lacks(codec))
        return;
    struct page page = page_of(clashing, false);
    double fidelity = _i ? 40 : 28, allowed = 2 * 255 / pow(10, fidelity / 20);
    /* Not told of the sprites, WebP shows that the page is a hard one. Newer libaoms do not. */
    if (codec == WEBP)
        ck_assert_double_gt(tint_round_the_middle(&page, 0, codec, fidelity), allowed);
    ck_assert_double_le(tint_round_the_middle(&page, SPRITES, codec, fidelity), allowed);
    image_free(&page.image);
}
END_TEST

START_TEST(filtering_finds_a_sprites_own_colour_beside_it)
{
    unsigned codec = _i ? AVIF : WEBP;
    if (lacks(codec))
        return;
    struct page page = page_of(painting, false);
    struct original original = original_of(&page);
    original.sprite_count = 0;
    struct trial found = { 0 };
    ck_assert(climb_ladders(codec, &original, 36, &found, &err));
    struct image copy = texels_of(found.container, &found.file);
    struct rect disc = page.sprites[4];
    int count = 0;
    for (int y = disc.y + 8; y < disc.y + 24; y++)
        for (int x = disc.x; x < disc.x + SIDE / 2; x++) {
            const uint8_t *was = image_at(&page.image, x, y), *is = image_at(&copy, x, y);
            if (was[3] || !image_at(&page.image, x + 1, y)[3])
                continue;
            count++;
            ck_assert_int_lt(abs(is[1] - was[1]), 32);
        }
    ck_assert_int_gt(count, 8);
    image_free(&copy);
    image_free(&page.image);
}
END_TEST

START_TEST(lossless_keeps_every_texel_and_is_what_is_left_when_nothing_else_will_do)
{
    unsigned containers = choices[_i / 2];
    if (lacks(containers))
        return;
    struct page page = page_of(painting, false);
    double fidelity = _i % 2 ? 99 : FIDELITY_LOSSLESS;
    struct encoded found =
        smallest((struct search){ original_of(&page), containers, fidelity, NULL });
    ck_assert(containers == PNG8 ? found.container == CONTAINER_PNG
                                 : containers & 1U << found.container);
    ck_assert(isinf(found.psnr) && isinf(found.worst_sprite_psnr));
    struct image copy = texels_of(found.container, &found.file);
    if (fidelity == FIDELITY_LOSSLESS)
        ck_assert_int_eq(distance_between(&page.image, &copy), 0);
    assert_close(&page, &copy, 99);
    image_free(&copy);
    image_free(&page.image);
}
END_TEST

START_TEST(auto_is_no_larger_than_any_one_container_whatever_the_pool)
{
    struct page page = page_of(painting, false);
    struct search search = { original_of(&page), AUTO, 40, NULL };
    struct encoded alone = smallest(search);
    search.pool = pool_new(3, 0);
    for (size_t i = 0; i < ARRAY_LEN(choices); i++) {
        if (lacks(search.containers = choices[i]))
            continue;
        struct encoded found = smallest(search);
        ck_assert_uint_le(alone.file.size, found.file.size);
        if (choices[i] == AUTO) {
            ck_assert_uint_eq(alone.file.size, found.file.size);
            ck_assert_mem_eq(alone.file.data, found.file.data, found.file.size);
        }
        buffer_free(&found.file);
    }
    pool_free(search.pool);
    buffer_free(&alone.file);
    image_free(&page.image);
}
END_TEST

START_TEST(a_large_page_is_judged_whole_and_not_by_its_sample)
{
    if (lacks(WEBP))
        return;
    /* Narrower than a tile, the last column is in no sample. */
    struct page page = { .image = flat_image(64 + SIDE, 144 * 64, (uint8_t[]){ 90, 90, 90, 255 }) };
    uint64_t seed = 1;
    for (int i = 0; i < SPRITES; i++) {
        page.sprites[i] = (struct rect){ 64, i * SIDE, SIDE, SIDE };
        for (int y = i * SIDE; y < (i + 1) * SIDE; y++)
            for (int x = 64; x < 64 + SIDE; x++)
                memset(image_at(&page.image, x, y), 60 + random_below(&seed, 60), 3);
    }
    ck_assert(is_worth_sampling(&page.image));
    struct original original = original_of(&page);
    struct trial found = { 0 };
    ck_assert(climb_ladders(WEBP, &original, 40, &found, &err));
    struct image copy = texels_of(found.container, &found.file);
    assert_close(&page, &copy, 40);
    image_free(&copy);
    image_free(&page.image);
}
END_TEST

START_TEST(tiny_and_blank_pages_are_written)
{
    if (lacks(choices[_i]))
        return;
    static const struct size sizes[] = { { 1, 1 }, { 1, 9 }, { 7, 2 } };
    for (size_t i = 0; i < 2 * ARRAY_LEN(sizes); i++) {
        struct size size = sizes[i / 2];
        struct image image =
            flat_image(size.width, size.height, (uint8_t[]){ 9, 99, 199, i % 2 * 255 });
        const struct rect sprites[] = { { 0, 0, size.width, size.height }, { 0 } };
        struct encoded found =
            smallest((struct search){ { &image, sprites, 2, false }, choices[_i], 40, NULL });
        struct image copy = texels_of(found.container, &found.file);
        ck_assert(copy.width == size.width && copy.height == size.height);
        ck_assert_int_eq(copy.pixels[3], image.pixels[3]);
        ck_assert_int_le(i % 2 ? distance_between(&image, &copy) : 0, 10);
        image_free(&copy);
        image_free(&image);
    }
}
END_TEST

START_TEST(a_page_past_a_containers_limit_goes_to_another_or_is_refused)
{
    struct image wide = flat_image(16384, 1, (uint8_t[]){ 9, 99, 199, 255 }), large;
    struct encoded found = smallest((struct search){ { .image = &wide }, PNG | WEBP, 40, NULL });
    ck_assert_int_eq(found.container, CONTAINER_PNG);
    buffer_free(&found.file);
    ck_assert(
        !search_smallest(&(struct search){ { .image = &wide }, WEBP, 40, NULL }, &found, &err));
    ck_assert_ptr_nonnull(strstr(err.message, lacks(WEBP) ? "without libwebp" : "limit of 16383"));

    ck_assert(image_create_blank(&large, (struct size){ 4097, 4096 }, &err));
    ck_assert(
        !search_smallest(&(struct search){ { .image = &large }, AVIF, 40, NULL }, &found, &err));
    ck_assert_ptr_nonnull(strstr(err.message, lacks(AVIF) ? "without libavif" : "4096x4096"));
    image_free(&large);
    image_free(&wide);
}
END_TEST

static bool always(const void *context)
{
    (void)context;
    return true;
}

START_TEST(abandoned_work_gives_no_file)
{
    struct page page = page_of(painting, false);
    struct encoded found;
    work_abandon_when(always, NULL);
    bool ok = search_smallest(&(struct search){ original_of(&page), AUTO, 40, NULL }, &found, &err);
    work_abandon_when(NULL, NULL);
    ck_assert(!ok && !found.file.data);
    image_free(&page.image);
}
END_TEST

void add_tests(TCase *tests)
{
    int count = ARRAY_LEN(choices);
    tcase_add_loop_test(tests, the_page_and_its_sprites_are_close_and_keep_their_coverage, 0,
                        2 * count);
    tcase_add_loop_test(tests, easy_sprites_do_not_hide_a_hard_one, 0, count);
    tcase_add_loop_test(tests, no_colour_leaks_into_a_sprite_or_its_half_of_the_gap, 0, 2);
    tcase_add_loop_test(tests, filtering_finds_a_sprites_own_colour_beside_it, 0, 2);
    tcase_add_loop_test(tests,
                        lossless_keeps_every_texel_and_is_what_is_left_when_nothing_else_will_do, 0,
                        2 * count);
    tcase_add_test(tests, auto_is_no_larger_than_any_one_container_whatever_the_pool);
    tcase_add_test(tests, a_large_page_is_judged_whole_and_not_by_its_sample);
    tcase_add_loop_test(tests, tiny_and_blank_pages_are_written, 0, count);
    tcase_add_test(tests, a_page_past_a_containers_limit_goes_to_another_or_is_refused);
    tcase_add_test(tests, abandoned_work_gives_no_file);
}
