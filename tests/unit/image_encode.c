/* The lossless encoders, and the difference that decides what a patch holds. */
#include <png.h>
#include <stdlib.h>
#include <string.h>
#include <zstd.h>

#include "base/memory.h"
#include "codec/encode.h"
#include "codec/optimize.h"
#include "codec/png_file.h"
#include "tests/unit/image_fixtures.h"

static const struct size sizes[] = {
    { 1, 1 }, { 3, 5 }, { 128, 256 }, { 128, 257 }, { 701, 533 }, { 1, 32768 }, { 32768, 3 },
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

START_TEST(libpng_reads_back_the_same_pixels)
{
    struct buffer out = { 0 };
    struct image image =
        encode_view(_i % 2 ? encode_png_portably : encode_png, sizes[_i / 2], &out);
    struct image read = flat_image(image.width, image.height, (const uint8_t[4]){ 0 });
    png_image png = { .version = PNG_IMAGE_VERSION };
    ck_assert(
        png_image_begin_read_from_memory(&png, out.data + sizeof prefix, out.size - sizeof prefix));
    ck_assert(size_equal((struct size){ png.width, png.height }, sizes[_i / 2]));
    ck_assert(png_image_finish_read(&png, NULL, read.pixels, 0, NULL));
    ck_assert_uint_eq(png.warning_or_error, 0);
    ck_assert_int_eq(distance_between(&image, &read), 0);
    image_free(&read);
    image_free(&image);
    buffer_free(&out);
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

START_TEST(png_bytes_do_not_depend_on_addresses)
{
    /* Tiny, since the smaller the hash table, the likelier that a stray entry shows. */
    struct image image = flat_image(6, 2, (const uint8_t[]){ 1, 2, 3, 4 });
    struct buffer files[1500] = { 0 };
    struct error err;
    for (size_t i = 0; i < ARRAY_LEN(files); i++) {
        /* Each file keeps its buffer, which moves the encoder's own memory along. */
        ck_assert(buffer_reserve(&files[i], 70000, &err));
        ck_assert(encode_png(rows_of_image(&image), &files[i], &err));
        ck_assert_uint_eq(files[i].size, files[0].size);
        ck_assert(memcmp(files[i].data, files[0].data, files[0].size) == 0);
    }
    for (size_t i = 0; i < ARRAY_LEN(files); i++)
        buffer_free(&files[i]);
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
    tcase_add_loop_test(tests, libpng_reads_back_the_same_pixels, 0, 2 * ARRAY_LEN(sizes));
    tcase_add_loop_test(tests, optimized_png_is_smaller_and_libpng_reads_the_same_pixels, 0,
                        ARRAY_LEN(contents));
    tcase_add_loop_test(tests, raw_is_one_zstd_frame_that_states_its_size, 0, ARRAY_LEN(sizes));
    tcase_add_test(tests, png_bytes_do_not_depend_on_addresses);
    tcase_add_test(tests, picture_of_no_area_is_refused);
    tcase_add_test(tests, difference_is_the_box_round_the_changes);
    if (corpus_path("sprites"))
        tcase_add_loop_test(tests, raw_sprite_is_at_most_twice_its_png, 0, ARRAY_LEN(repainted));
}
