/* The lossless encoders, and the difference that decides what a patch holds. */
#include <png.h>
#include <stdlib.h>
#include <string.h>
#include <zstd.h>

#include "base/digest.h"
#include "base/memory.h"
#include "codec/encode.h"
#include "codec/optimize.h"
#include "codec/png_file.h"
#include "tests/unit/image_fixtures.h"

static const struct size sizes[] = {
    { 1, 1 },     { 3, 5 },     { 128, 256 }, { 128, 257 },
    { 701, 533 }, { 1, 32768 }, { 32767, 3 }, { 32768, 3 },
};

static const char prefix[] = "kept";

/* Encodes a view of a larger image, after what a buffer already holds. Returns the view. */
static struct image encode_view(bool (*encode)(struct rows, struct buffer *, struct error *),
                                struct size size, struct buffer *out)
{
    int width = MIN(size.width + 3, IMAGE_MAX_SIDE);
    struct image image = random_image(&(uint64_t){ 5 }, width, size.height);
    image.width = size.width;
    struct error err;
    ck_assert(buffer_append(out, prefix, sizeof prefix, &err));
    ck_assert_msg(encode(rows_of_image(&image), out, &err), "%s", err.message);
    ck_assert_mem_eq(out->data, prefix, sizeof prefix);
    return image;
}

static void assert_libpng_reads(struct bytes file, const struct image *image)
{
    struct image read = flat_image(image->width, image->height, (const uint8_t[4]){ 0 });
    png_image png = { .version = PNG_IMAGE_VERSION };
    ck_assert(png_image_begin_read_from_memory(&png, file.data, file.size));
    ck_assert((int)png.width == image->width && (int)png.height == image->height);
    ck_assert_msg(png_image_finish_read(&png, NULL, read.pixels, 0, NULL), "%s", png.message);
    ck_assert_uint_eq(png.warning_or_error, 0);
    ck_assert(rect_is_empty(image_difference(image, &read)));
    image_free(&read);
}

START_TEST(libpng_reads_back_the_same_pixels)
{
    struct buffer out = { 0 };
    struct image image = encode_view(encode_png, sizes[_i], &out);
    assert_libpng_reads((struct bytes){ out.data + sizeof prefix, out.size - sizeof prefix },
                        &image);
    image_free(&image);
    buffer_free(&out);
}
END_TEST

/* Once filtered, it is zeros, noise and repeats, of any length and from within and past deflate's
 * window. Each value of the noise is half as common as the last, which makes for long codes. */
static struct image repetitive_image(uint64_t seed, int width, int height)
{
    struct image image = flat_image(width, height, (const uint8_t[4]){ 0 });
    uint8_t *bytes = image.pixels;
    int size = 4 * width * height;
    for (int at = 0; at < size;) {
        int kind = random_below(&seed, 3);
        int length = 1 + random_below(&seed, 4 << random_below(&seed, 9));
        int distance = 4 + 4 * random_below(&seed, 1 << random_below(&seed, 15));
        for (int end = MIN(at + length, size); at < end; at++)
            if (kind)
                bytes[at] = kind == 1 && at >= distance
                                ? bytes[at - distance]
                                : __builtin_ctz(random_below(&seed, 1 << 20) | 1 << 20);
    }
    for (int at = 4 * width; at < size; at++)
        bytes[at] += bytes[at - 4 * width];
    return image;
}

START_TEST(libpng_reads_back_repeats_of_any_length_and_distance)
{
    uint64_t seed = 9;
    for (int round = 0; round < 200; round++) {
        int width = round < 140 ? round + 1 : 1 + random_below(&seed, 3000);
        int height = 1 + random_below(&seed, round % 10 ? 8 : 150000 / width / 5 + 40);
        struct image image = repetitive_image(round, width, height);
        struct buffer file = { 0 };
        struct error err;
        ck_assert(encode_png(rows_of_image(&image), &file, &err));
        assert_libpng_reads(buffer_bytes(&file), &image);
        buffer_free(&file);
        image_free(&image);
    }
}
END_TEST

static const struct {
    int colours;
    bool is_opaque;
    enum png_colour expected;
} contents[] = {
    { 2, true, PNG_INDEXED }, { 256, false, PNG_INDEXED }, { 257, true, PNG_RGB },
    { 257, false, PNG_RGBA }, { 60000, true, PNG_RGB },    { 60000, false, PNG_RGBA },
};

/* Stripes of noise and of slopes each way, so that every filter has a band to win. */
static struct image striped_image(int colours, bool is_opaque)
{
    uint64_t seed = 3;
    struct image image = flat_image(301, 700, (const uint8_t[4]){ 0 });
    for (int y = 0; y < image.height; y++) {
        for (int x = 0; x < image.width; x++) {
            int patterns[] = { random_below(&seed, 9) * 7919, x * y, x * x + y, x * x + y * y * y };
            int n = (y ? patterns[y * 4 / image.height] : x) % colours;
            memcpy(image_at(&image, x, y), (uint8_t[]){ n, n >> 8, n * 3, is_opaque ? 255 : n / 2 },
                   4);
        }
    }
    return image;
}

START_TEST(optimized_png_is_smaller_and_libpng_reads_the_same_pixels)
{
    struct image image = striped_image(contents[_i].colours, contents[_i].is_opaque);
    struct buffer file = { 0 };
    struct error err;
    ck_assert(encode_png(rows_of_image(&image), &file, &err));
    size_t plain_size = file.size;
    ck_assert(png_optimize(&file, &err));
    ck_assert_uint_lt(file.size, plain_size);

    struct png_file png;
    struct image read;
    ck_assert(png_file_parse(buffer_bytes(&file), &png, &err));
    ck_assert_int_eq(png.colour, contents[_i].expected);
    ck_assert(png_decode_any(&png, &read, &err));
    ck_assert(rect_is_empty(image_difference(&image, &read)));
    image_free(&read);
    image_free(&image);
    buffer_free(&file);
}
END_TEST

START_TEST(raw_is_one_zstd_frame_that_states_its_size)
{
    struct buffer out = { 0 };
    struct image image = encode_view(encode_raw, sizes[_i], &out);
    struct image read = flat_image(image.width, image.height, (const uint8_t[4]){ 0 });
    struct bytes frame = { out.data + sizeof prefix, out.size - sizeof prefix };
    size_t size = read.stride * read.height;
    ck_assert_uint_eq(ZSTD_findFrameCompressedSize(frame.data, frame.size), frame.size);
    ck_assert_uint_eq(ZSTD_getFrameContentSize(frame.data, frame.size), size);
    ck_assert_uint_eq(ZSTD_decompress(read.pixels, size, frame.data, frame.size), size);
    ck_assert_int_eq(distance_between(&image, &read), 0);
    image_free(&read);
    image_free(&image);
    buffer_free(&out);
}
END_TEST

/* A change here renames fonts' pages and rewrites every built PNG: raise PIPELINE_VERSION. */
START_TEST(png_bytes_are_the_same_on_every_machine)
{
    struct image image = repetitive_image(1, 333, 250);
    struct buffer file = { 0 };
    struct error err;
    ck_assert(encode_png(rows_of_image(&image), &file, &err));
    assert_libpng_reads(buffer_bytes(&file), &image);
    struct digest_hex digest = digest_hex(digest_of(file.data, file.size));
    ck_assert_str_eq(digest.text, "2b381d3064c3d3d747b09f78b48ef6ba");
    buffer_free(&file);
    image_free(&image);
}
END_TEST

START_TEST(picture_of_no_area_is_refused)
{
    struct image none = { 0 };
    struct buffer out = { 0 };
    struct error err;
    ck_assert(!encode_png(rows_of_image(&none), &out, &err));
    ck_assert(!encode_jpeg(rows_of_image(&none), &out, &err));
    ck_assert(!encode_raw(rows_of_image(&none), &out, &err));
    ck_assert_str_eq(err.message, "cannot encode 0x0 pixels");
    ck_assert_uint_eq(out.size, 0);
}
END_TEST

static const char *const repainted[] = { "kenney-platformer/PNG/Items/coinBronze.png",
                                         "hires-characters/cat/Slide (9).png" };

START_TEST(raw_sprite_is_at_most_twice_its_png)
{
    char *path = xformat("%s/%s", corpus_path("sprites"), repainted[_i]);
    struct buffer file = contents_of(path);
    struct image image = decoded(buffer_bytes(&file));
    struct sprite_spec spec = { .size = { image.width, image.height }, .trim = true };
    struct sprite sprite = sprite_of(&image, spec);
    struct buffer raw = { 0 };
    struct error err;
    ck_assert(encode_raw(rows_of_image(&sprite.image), &raw, &err));
    ck_assert_uint_le(raw.size, 2 * file.size + 3000);
    buffer_free(&raw);
    image_free(&sprite.image);
    image_free(&image);
    buffer_free(&file);
    free(path);
}
END_TEST

START_TEST(difference_is_the_box_round_the_changes)
{
    uint64_t seed = 1;
    for (int round = 0; round < 300; round++) {
        struct image before = random_image(&(uint64_t){ round }, 17, 11);
        struct image after = random_image(&(uint64_t){ round }, 17, 11);
        ck_assert(rect_is_empty(image_difference(&before, &after)));
        int left = 17, top = 11, right = 0, bottom = 0;
        for (int channel = 0; channel <= round % 4; channel++) {
            int x = random_below(&seed, 17);
            int y = random_below(&seed, 11);
            image_at(&after, x, y)[channel]++;
            left = MIN(left, x), right = MAX(right, x + 1);
            top = MIN(top, y), bottom = MAX(bottom, y + 1);
        }
        struct rect found = image_difference(&before, &after);
        ck_assert(found.x == left && found.x + found.width == right);
        ck_assert(found.y == top && found.y + found.height == bottom);
        image_free(&before);
        image_free(&after);
    }
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, libpng_reads_back_the_same_pixels, 0, ARRAY_LEN(sizes));
    tcase_add_loop_test(tests, optimized_png_is_smaller_and_libpng_reads_the_same_pixels, 0,
                        ARRAY_LEN(contents));
    tcase_add_loop_test(tests, raw_is_one_zstd_frame_that_states_its_size, 0, ARRAY_LEN(sizes));
    tcase_add_test(tests, libpng_reads_back_repeats_of_any_length_and_distance);
    tcase_add_test(tests, png_bytes_are_the_same_on_every_machine);
    tcase_add_test(tests, picture_of_no_area_is_refused);
    tcase_add_test(tests, difference_is_the_box_round_the_changes);
    if (corpus_path("sprites"))
        tcase_add_loop_test(tests, raw_sprite_is_at_most_twice_its_png, 0, ARRAY_LEN(repainted));
}
