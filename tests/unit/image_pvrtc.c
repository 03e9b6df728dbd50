/* The PVRTC encoder, and the decoder that judges it. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "tests/unit/image_fixtures.h"
#include "texture/blocks.h"
#include "texture/unpack.h"

#define TEXTURES "cocos/objc/textures/"

static const uint8_t nothing[4] = { 0 };
static const char *const real_files[] = { TEXTURES "test_image_pvrtc4bpp.pvr",
                                          TEXTURES "test_image_pvrtc4bpp_v3.pvr" };

static size_t encoded_size(const struct image *picture)
{
    return (size_t)picture->width * picture->height / 2;
}

static uint8_t *encoded(const struct image *picture, struct pool *pool)
{
    struct error err = { 0 };
    uint8_t *blocks = xcalloc(encoded_size(picture), 1);
    ck_assert_msg(blocks_pvrtc(picture, pool, blocks, &err), "%s", err.message);
    return blocks;
}

/* The pixels are to be freed with free(). */
static struct image unpacked(const uint8_t *blocks, const struct image *like,
                             enum pvrtc_order order)
{
    struct image picture = { like->width, like->height, (size_t)like->width * 4,
                             xcalloc((size_t)like->width * like->height, 4) };
    unpack_pvrtc(blocks, order, &picture);
    return picture;
}

static struct image round_trip(const struct image *picture)
{
    uint8_t *blocks = encoded(picture, NULL);
    struct image result = unpacked(blocks, picture, PVRTC_ROWS);
    free(blocks);
    return result;
}

/* In dB, over alpha and colour times alpha: what shows. */
static double psnr(const struct image *a, const struct image *b)
{
    double squares = 0;
    for (int y = 0; y < a->height; y++) {
        for (int x = 0; x < a->width; x++) {
            const uint8_t *p = image_at(a, x, y);
            const uint8_t *q = image_at(b, x, y);
            for (int c = 0; c < 4; c++) {
                double error = c == 3 ? p[3] - q[3] : (p[c] * p[3] - q[c] * q[3]) / 255.0;
                squares += error * error;
            }
        }
    }
    return 10 * log10(255.0 * 255 * 4 * a->width * a->height / squares);
}

static struct image real_picture(void)
{
    struct buffer file = contents_of(corpus_path(TEXTURES "test_image.png"));
    struct image picture = decoded((struct bytes){ file.data, file.size });
    buffer_free(&file);
    return picture;
}

static double psnr_of_real_file(const char *name, const struct image *picture)
{
    enum { HEADER_SIZE = 52 };
    struct buffer file = contents_of(corpus_path(name));
    ck_assert_uint_eq(file.size, HEADER_SIZE + encoded_size(picture));
    struct image result = unpacked(file.data + HEADER_SIZE, picture, PVRTC_MORTON);
    double quality = psnr(picture, &result);
    free(result.pixels);
    buffer_free(&file);
    return quality;
}

START_TEST(decoder_reads_files_of_another_encoder)
{
    struct image picture = real_picture();
    ck_assert_double_gt(psnr_of_real_file(real_files[_i], &picture), 26);
    image_free(&picture);
}
END_TEST

START_TEST(quality_is_near_that_of_another_encoder)
{
    struct image picture = real_picture();
    struct image result = round_trip(&picture);
    ck_assert_double_gt(psnr(&picture, &result), psnr_of_real_file(real_files[_i], &picture) - 2);
    free(result.pixels);
    image_free(&picture);
}
END_TEST

START_TEST(gradient_stays_smooth)
{
    struct image picture = flat_image(64, 64, nothing);
    for (int y = 0; y < 64; y++) {
        for (int x = 0; x < 64; x++) {
            uint8_t colour[] = { 7 * abs(x - 32), 255 - 7 * abs(y - 32), 90, 255 };
            memcpy(image_at(&picture, x, y), colour, 4);
        }
    }
    struct image result = round_trip(&picture);
    ck_assert_int_le(distance_between(&picture, &result), 12);
    free(result.pixels);
    image_free(&picture);
}
END_TEST

START_TEST(clear_pixels_stay_clear)
{
    uint64_t seed = _i;
    struct image picture = random_image(&seed, 100, 76);
    struct image result = round_trip(&picture);
    int clear = 0;
    int shown = 0;
    for (int y = 0; y < picture.height; y++) {
        for (int x = 0; x < picture.width; x++) {
            clear += !image_at(&picture, x, y)[3];
            shown += !image_at(&picture, x, y)[3] && image_at(&result, x, y)[3];
        }
    }
    ck_assert_int_gt(clear, 0);
    ck_assert_int_eq(shown, 0);
    free(result.pixels);
    image_free(&picture);
}
END_TEST

/* The outermost pixels are blended with the empty blocks around. */
START_TEST(opaque_area_stays_opaque_inside_its_rim)
{
    uint64_t seed = _i;
    struct image picture = flat_image(48, 48, nothing);
    for (int y = 4; y < 44; y++) {
        for (int x = 4; x < 44; x++) {
            for (int c = 0; c < 4; c++)
                image_at(&picture, x, y)[c] = c == 3 ? 255 : random_below(&seed, 256);
        }
    }
    struct image result = round_trip(&picture);
    struct image inside = image_view(&result, (struct rect){ 6, 6, 37, 37 });
    ck_assert(image_is_opaque(&inside));
    free(result.pixels);
    image_free(&picture);
}
END_TEST

START_TEST(cell_encodes_alone_as_within_its_page)
{
    uint64_t seed = _i;
    struct image page = random_image(&seed, 160, 160);
    struct rect cell;
    cell.x = 4 + 4 * random_below(&seed, 16);
    cell.y = 4 + 4 * random_below(&seed, 16);
    cell.width = 8 + 4 * random_below(&seed, 22);
    cell.height = 8 + 4 * random_below(&seed, 22);
    /* Its own strips, and those of its neighbours to the left and above. */
    for (int far = 0; far < 2; far++) {
        int x = cell.x - 4;
        int y = cell.y - 4;
        paint(&page, (struct rect){ x + far * cell.width, y, 4, cell.height + 4 }, nothing);
        paint(&page, (struct rect){ x, y + far * cell.height, cell.width + 4, 4 }, nothing);
    }
    struct image alone = image_view(&page, cell);
    uint8_t *of_page = encoded(&page, NULL);
    uint8_t *of_cell = encoded(&alone, NULL);
    for (int row = 0; row < cell.height / 4; row++)
        ck_assert_mem_eq(of_cell + 2 * row * cell.width,
                         of_page + 2 * ((cell.y / 4 + row) * page.width + cell.x), 2 * cell.width);
    ck_assert_mem_eq(of_cell + encoded_size(&alone) - 8, "\xaa\xaa\xaa\xaa\1\0\0\0", 8);
    free(of_cell);
    free(of_page);
    image_free(&page);
}
END_TEST

START_TEST(threads_change_no_byte)
{
    uint64_t seed = 1;
    struct image picture = random_image(&seed, 260, 516);
    struct pool *pool = pool_new(0, 0);
    uint8_t *alone = encoded(&picture, NULL);
    uint8_t *shared = encoded(&picture, pool);
    ck_assert_mem_eq(alone, shared, encoded_size(&picture));
    free(shared);
    free(alone);
    pool_free(pool);
    image_free(&picture);
}
END_TEST

START_TEST(single_block_keeps_its_colour)
{
    struct image picture = flat_image(4, 4, (uint8_t[]){ 200, 100, 50, 255 });
    struct image result = round_trip(&picture);
    ck_assert_int_le(distance_between(&picture, &result), 4);
    free(result.pixels);
    image_free(&picture);
}
END_TEST

void add_tests(TCase *tests)
{
    if (corpus_path(TEXTURES)) {
        int files = ARRAY_LEN(real_files);
        tcase_add_loop_test(tests, decoder_reads_files_of_another_encoder, 0, files);
        tcase_add_loop_test(tests, quality_is_near_that_of_another_encoder, 0, files);
    }
    tcase_add_test(tests, gradient_stays_smooth);
    tcase_add_loop_test(tests, clear_pixels_stay_clear, 1, 9);
    tcase_add_loop_test(tests, opaque_area_stays_opaque_inside_its_rim, 1, 5);
    tcase_add_loop_test(tests, cell_encodes_alone_as_within_its_page, 1, 25);
    tcase_add_test(tests, threads_change_no_byte);
    tcase_add_test(tests, single_block_keeps_its_colour);
}
