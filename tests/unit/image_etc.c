/* The ETC encoders, judged by etc1tool and Mesa. */
#include <glob.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "tests/support/gpu.h"
#include "tests/unit/image_fixtures.h"
#include "texture/blocks.h"
#include "texture/etc_kernels.h"

enum { RED = 0, ALPHA = 3 };

static const uint8_t blank[4] = { 0 };

static const char *const art_folders[] = { "hires-characters",     "hires-explosion",
                                           "kenney-platformer",    "kenney-ui",
                                           "kenney-space-shooter", "pixel-vehicles" };

static size_t texel_count(const struct image *picture)
{
    return (size_t)picture->width * picture->height;
}

/* Over `count` channels from `first`. */
static double psnr(const struct image *a, const struct image *b, int first, int count)
{
    double sum = 1; /* Keeps a perfect copy's score finite. */
    for (int y = 0; y < a->height; y++)
        for (int x = 0; x < a->width; x++)
            for (int c = first; c < first + count; c++) {
                int miss = image_at(a, x, y)[c] - image_at(b, x, y)[c];
                sum += miss * miss;
            }
    return 10 * log10(255.0 * 255 * count * texel_count(a) / sum);
}

static struct image etc1tool_decode(void)
{
    ck_assert_int_eq(system("etc1tool page.pkm --decode -o shown.png"), 0);
    struct buffer file = contents_of("shown.png");
    struct image shown = decoded(buffer_bytes(&file));
    buffer_free(&file);
    return shown;
}

static struct image through_our_etc1(const struct image *picture)
{
    size_t size = 16 + texel_count(picture) / 2;
    uint8_t *pkm = xcalloc(size, 1);
    memcpy(pkm, "PKM 10", sizeof "PKM 10");
    for (int i = 0; i < 4; i++) {
        int side = i % 2 ? picture->height : picture->width;
        pkm[8 + 2 * i] = side >> 8;
        pkm[9 + 2 * i] = side & 255;
    }
    blocks_etc1(picture, pkm + 16);
    FILE *file = fopen("page.pkm", "wb");
    ck_assert(file && fwrite(pkm, size, 1, file) == 1 && fclose(file) == 0);
    free(pkm);
    return etc1tool_decode();
}

static struct image through_our_etc2(const struct image *picture)
{
    uint8_t *blocks = xcalloc(texel_count(picture), 1);
    blocks_etc2(picture, blocks);
    struct image shown = { picture->width, picture->height, (size_t)picture->width * 4,
                           gpu_decode(TEXTURE_ETC2, picture->width, picture->height, blocks,
                                      texel_count(picture)) };
    free(blocks);
    return shown;
}

/* An opaque copy of the colour, or of the alpha as grey. */
static struct image plane_of(const struct image *picture, bool alpha)
{
    struct image plane = flat_image(picture->width, picture->height, blank);
    for (int y = 0; y < plane.height; y++)
        for (int x = 0; x < plane.width; x++)
            for (int c = 0; c < 4; c++)
                image_at(&plane, x, y)[c] =
                    c == ALPHA ? 255 : image_at(picture, x, y)[alpha ? ALPHA : c];
    return plane;
}

static void check_against_etc1tool(const struct image *picture)
{
    for (int alpha = 0; alpha < 2; alpha++) {
        struct image plane = plane_of(picture, alpha), ours = through_our_etc1(&plane);
        save_png("plane.png", &plane);
        ck_assert_int_eq(system("etc1tool plane.png --encode -o page.pkm"), 0);
        struct image theirs = etc1tool_decode();
        ck_assert_double_ge(psnr(&plane, &ours, RED, 3), psnr(&plane, &theirs, RED, 3) - 0.5);
        image_free(&plane);
        image_free(&ours);
        image_free(&theirs);
    }
}

static void check_etc2_alpha(const struct image *picture, double least_psnr)
{
    struct image shown = through_our_etc2(picture);
    int missed = 0;
    for (int y = 0; y < picture->height; y++)
        for (int x = 0; x < picture->width; x++) {
            int alpha = image_at(picture, x, y)[ALPHA];
            missed += (alpha == 0 || alpha == 255) && image_at(&shown, x, y)[ALPHA] != alpha;
        }
    ck_assert_int_eq(missed, 0);
    ck_assert_double_ge(psnr(picture, &shown, ALPHA, 1), least_psnr);
    free(shown.pixels);
}

/* Shaded discs with soft edges, over one another. */
static struct image drawn_art(uint64_t seed)
{
    struct image art = flat_image(132, 100, blank);
    for (int disc = 0; disc < 24; disc++) {
        int cx = random_below(&seed, art.width), cy = random_below(&seed, art.height);
        int radius = 4 + random_below(&seed, 16), softness = 1 + random_below(&seed, 8);
        int rgb = random_below(&seed, 1 << 24);
        for (int n = 0; n < art.width * art.height; n++) {
            int x = n % art.width, y = n / art.width;
            double depth = radius - hypot(x - cx, y - cy), cover = fmin(depth / softness, 1);
            uint8_t *texel = image_at(&art, x, y);
            for (int c = 0; c < 4 && depth > 0; c++) {
                double ink = c == ALPHA ? 255 : (rgb >> 8 * c & 255) * (1 + depth / radius) / 2;
                texel[c] = (uint8_t)lround(texel[c] + (ink - texel[c]) * cover);
            }
        }
    }
    return art;
}

/* Each block has noise of its own level and strength, from none to clipping at both ends. */
static struct image noisy_blocks(uint64_t seed)
{
    struct image noise = flat_image(260, 128, blank);
    for (int n = 0; n < noise.width * noise.height / 4; n++) {
        int block = n / 4, x = block * 4 % noise.width, y = block * 4 / noise.width * 4;
        int level = random_below(&seed, 256), spread = 1 << random_below(&seed, 10);
        for (int i = 0; i < 16; i++) {
            int value = level + random_below(&seed, spread) - spread / 2;
            image_at(&noise, x + i % 4, y + i / 4)[n % 4] = (uint8_t)fmin(fmax(value, 0), 255);
        }
    }
    return noise;
}

START_TEST(etc1_of_drawn_art_is_as_good_as_etc1tools)
{
    struct image art = drawn_art(_i + 1);
    check_against_etc1tool(&art);
    image_free(&art);
}
END_TEST

START_TEST(real_art_keeps_its_colour_and_alpha)
{
    enum { CELL = 128, ACROSS = 3, CELLS = ACROSS * ACROSS };
    glob_t found;
    char *pattern = xformat("%s/%s/{*,*/*,*/*/*}.png", corpus_path("sprites"), art_folders[_i]);
    ck_assert_int_eq(glob(pattern, GLOB_BRACE, NULL, &found), 0);
    struct image page = flat_image(CELL * ACROSS, CELL * ACROSS, blank);
    for (int i = 0; i < CELLS; i++) {
        struct buffer file = contents_of(found.gl_pathv[i * found.gl_pathc / CELLS]);
        struct image sprite = decoded(buffer_bytes(&file));
        int width = (int)fmin(sprite.width, CELL), height = (int)fmin(sprite.height, CELL);
        for (int y = 0; y < height; y++)
            memcpy(image_at(&page, i % ACROSS * CELL, i / ACROSS * CELL + y),
                   image_at(&sprite, (sprite.width - width) / 2, (sprite.height - height) / 2 + y),
                   (size_t)width * 4);
        image_free(&sprite);
        buffer_free(&file);
    }
    check_against_etc1tool(&page);
    check_etc2_alpha(&page, 45);
    image_free(&page);
    globfree(&found);
    free(pattern);
}
END_TEST

START_TEST(flat_greys_are_close_and_black_and_white_exact)
{
    struct image greys = flat_image(256 * 4, 4, blank);
    for (int grey = 0; grey < 256; grey++)
        paint(&greys, (struct rect){ grey * 4, 0, 4, 4 }, (uint8_t[]){ grey, grey, grey, grey });
    struct image shown = through_our_etc2(&greys);
    ck_assert_int_le(distance_between(&greys, &shown), 1);
    for (int grey = 0; grey < 256; grey++)
        ck_assert_int_eq(image_at(&shown, grey * 4, 0)[ALPHA], grey);
    ck_assert_mem_eq(shown.pixels, greys.pixels, 16);
    ck_assert_mem_eq(image_at(&shown, 255 * 4, 0), image_at(&greys, 255 * 4, 0), 16);
    free(shown.pixels);
    image_free(&greys);
}
END_TEST

START_TEST(etc2_alpha_is_exact_at_both_ends_and_close_between)
{
    struct image picture = _i ? drawn_art(_i) : noisy_blocks(1);
    check_etc2_alpha(&picture, _i ? 40 : 35); /* Trying every code gives the first art 42.2. */
    image_free(&picture);
}
END_TEST

START_TEST(cut_out_alpha_is_exact_as_etc1_grey)
{
    struct image art = drawn_art(1);
    for (size_t i = 0; i < texel_count(&art) * 4; i++)
        art.pixels[i] = art.pixels[i] < 128 ? 0 : 255;
    struct image plane = plane_of(&art, true), shown = through_our_etc1(&plane);
    ck_assert_int_eq(distance_between(&plane, &shown), 0);
    image_free(&shown);
    image_free(&plane);
    image_free(&art);
}
END_TEST

/* ETC2 reads a difference that leaves the range as another kind of block. */
START_TEST(mesa_shows_etc2_colour_as_etc1tool_shows_etc1)
{
    struct image noise = noisy_blocks(2);
    struct image etc1 = through_our_etc1(&noise), etc2 = through_our_etc2(&noise);
    struct image colour = plane_of(&etc2, false);
    ck_assert_int_eq(distance_between(&etc1, &colour), 0);
    free(etc2.pixels);
    image_free(&colour);
    image_free(&etc1);
    image_free(&noise);
}
END_TEST

START_TEST(block_is_the_same_alone_and_on_any_cpu)
{
    uint64_t seed = _i;
    struct image picture = _i ? random_image(&seed, 132, 64) : noisy_blocks(3);
    size_t size = texel_count(&picture);
    uint8_t *whole = xcalloc(size, 1), *pieces = xcalloc(size, 1), *piece = pieces;
    blocks_etc2(&picture, whole);
    for (int y = 0; y < picture.height; y += 4)
        for (int x = 0; x < picture.width; x += 4, piece += 16) {
            struct image block = image_view(&picture, (struct rect){ x, y, 4, 4 });
            etc_encode(&etc_portable, &block, true, piece);
        }
    ck_assert_int_eq(memcmp(whole, pieces, size), 0);
    etc_encode(&etc_portable, &picture, true, pieces);
    ck_assert_int_eq(memcmp(whole, pieces, size), 0);
    free(whole);
    free(pieces);
    image_free(&picture);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, block_is_the_same_alone_and_on_any_cpu, 0, 6);
    tcase_add_test(tests, flat_greys_are_close_and_black_and_white_exact);
    tcase_add_loop_test(tests, etc2_alpha_is_exact_at_both_ends_and_close_between, 0, 3);
    if (system("command -v etc1tool >/dev/null") != 0) {
        puts("SKIP: the comparisons with etc1tool, since it is not installed");
        fflush(stdout);
        return;
    }
    tcase_add_test(tests, cut_out_alpha_is_exact_as_etc1_grey);
    tcase_add_test(tests, mesa_shows_etc2_colour_as_etc1tool_shows_etc1);
    tcase_add_loop_test(tests, etc1_of_drawn_art_is_as_good_as_etc1tools, 0, 4);
    if (corpus_path("sprites"))
        tcase_add_loop_test(tests, real_art_keeps_its_colour_and_alpha, 0, ARRAY_LEN(art_folders));
}
