/* The lossless encoders, and the difference that decides what a patch holds. */
#include <png.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>
#include <zstd.h>

#include "base/memory.h"
#include "codec/encode.h"
#include "codec/optimize.h"
#include "codec/packer.h"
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
    png.format = PNG_FORMAT_RGBA;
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

/* Gives the file's colour type. */
static enum png_colour check_with_libpng(const struct buffer *file, const struct image *expected)
{
    struct png_file png;
    struct image read;
    struct error err;
    ck_assert(png_file_parse(buffer_bytes(file), &png, &err));
    ck_assert_int_eq(png.depth, 8); /* With fewer, cocos2d makes an opaque texture RGB565. */
    ck_assert_msg(png_decode_any(&png, &read, &err), "%s", err.message);
    ck_assert(rect_is_empty(image_difference(expected, &read)));
    image_free(&read);
    return png.colour;
}

/* Gives the sizes of the files: plain, portable and optimized. */
static void check_encoders(const struct image *image, enum png_colour expected, size_t bytes[3])
{
    struct buffer plain = { 0 }, portable = { 0 };
    struct error err;
    ck_assert(encode_png(rows_of_image(image), &plain, &err));
    ck_assert(encode_png_portably(rows_of_image(image), &portable, &err));
    ck_assert_int_eq(check_with_libpng(&plain, image), expected);
    ck_assert_int_eq(check_with_libpng(&portable, image), expected);
    bytes[0] = plain.size;
    bytes[1] = portable.size;
    ck_assert(png_optimize(&plain, &err));
    ck_assert_int_eq(check_with_libpng(&plain, image), expected);
    bytes[2] = plain.size;
    buffer_free(&plain);
    buffer_free(&portable);
}

START_TEST(png_has_the_fewest_channels_and_optimizing_shrinks_it)
{
    struct image image = striped_image(contents[_i].colours, contents[_i].is_opaque);
    size_t bytes[3];
    check_encoders(&image, contents[_i].expected, bytes);
    ck_assert_uint_lt(bytes[2], bytes[0]);
    image_free(&image);
}
END_TEST

START_TEST(last_pixel_can_rule_out_a_palette_and_rgb)
{
    struct image image = flat_image(256, 300, (const uint8_t[]){ 0, 0, 0, 255 });
    for (int x = 0; x < 256; x++)
        *image_at(&image, x, 0) = x;
    uint8_t *last = image_at(&image, 255, 299);
    size_t bytes[3];
    check_encoders(&image, PNG_INDEXED, bytes);
    last[1] = 1;
    check_encoders(&image, PNG_RGB, bytes);
    last[3] = 0;
    check_encoders(&image, PNG_RGBA, bytes);
    image_free(&image);
}
END_TEST

/* A figure of eight shades sways from frame to frame. Each row of frames has one of the tints. */
static struct image character_sheet(int tints)
{
    enum { CELL = 32, FIGURE = 24 };
    struct image sheet = flat_image(16 * CELL, 12 * CELL, (const uint8_t[4]){ 0 });
    uint64_t seed = 2;
    for (int y = 0; y < sheet.height; y++) {
        for (int left = 0; left < sheet.width; left += CELL) {
            uint64_t figure = y % CELL + 1;
            int sway = random_below(&seed, CELL - FIGURE);
            for (int x = 0; x < FIGURE; x++) {
                int shade = random_below(&figure, 8), tint = y / 4 % tints;
                memcpy(image_at(&sheet, left + sway + x, y),
                       (uint8_t[]){ 31 * shade, 200 - 23 * shade, 5 * tint, 255 }, 4);
            }
        }
    }
    return sheet;
}

START_TEST(plain_pixel_art_is_nearly_as_small_as_optimized)
{
    struct image sheet = character_sheet(_i ? 48 : 4);
    size_t bytes[3];
    check_encoders(&sheet, _i ? PNG_RGBA : PNG_INDEXED, bytes);
    ck_assert_uint_le(100 * MAX(bytes[0], bytes[1]), 135 * bytes[2]);
    image_free(&sheet);
}
END_TEST

START_TEST(large_png_is_packed_in_pieces_that_join)
{
    struct image image = random_image(&(uint64_t){ 9 }, 1100, 1000);
    struct buffer file = { 0 };
    struct error err;
    ck_assert(encode_png_portably(rows_of_image(&image), &file, &err));
    ck_assert_int_eq(check_with_libpng(&file, &image), PNG_RGBA);
    buffer_free(&file);
    image_free(&image);
}
END_TEST

START_TEST(given_palette_is_written_in_its_order)
{
    static const uint8_t colours[] = { 9, 9, 9, 0, 1, 2, 3, 128, 4, 5, 6, 255 };
    uint8_t indices[70 * 50];
    struct image image = flat_image(70, 50, colours);
    for (size_t i = 0; i < sizeof indices; i++) {
        indices[i] = (2 + i * i / 7) % 3;
        memcpy(image.pixels + 4 * i, colours + 4 * indices[i], 4);
    }
    struct buffer file = { 0 };
    struct png_file png;
    struct error err;
    ck_assert(encode_png_indexed(&(struct indexed_image){ { 70, 50 }, indices, 3, colours },
                                 1 + 4 * _i, &file, &err));
    ck_assert_int_eq(check_with_libpng(&file, &image), PNG_INDEXED);
    ck_assert(png_file_parse(buffer_bytes(&file), &png, &err));
    ck_assert_uint_eq(png.transparency.size, 2);
    ck_assert_mem_eq(png.palette.data, "\11\11\11\1\2\3\4\5\6", 9);
    buffer_free(&file);
    image_free(&image);
}
END_TEST

/* Pieces of noise, of runs and of both end in each kind of block, and at each bit of a byte. */
START_TEST(zlib_reads_any_pieces_as_one_stream)
{
    enum { SIZE = 400000 };
    uint64_t seed = _i + 1;
    uint8_t *data = xcalloc(SIZE, 2), *read = data + SIZE;
    for (int i = 0; i < SIZE; i++)
        data[i] = random_below(&seed, (int[]){ 256, 1, 3, 40 }[i / 9000 % 4]);
    struct error err;
    struct buffer out = { 0 };
    struct packer *packer = packer_new((int[]){ PACKER_FASTEST, 1, 5 }[_i], &err);
    for (size_t done = 0, size, count = 0; done < SIZE; done += size, count++) {
        size = PACKER_LEAST_PIECE + random_below(&seed, count % 60 == 59 ? 150000 : 900);
        size = MIN(size, SIZE - done);
        ck_assert(packer_add(packer, (struct bytes){ data + done, size }, done + size == SIZE, &out,
                             &err));
    }
    uLongf read_size = SIZE;
    ck_assert_int_eq(uncompress(read, &read_size, out.data, out.size), Z_OK);
    ck_assert_uint_eq(read_size, SIZE);
    ck_assert(memcmp(read, data, SIZE) == 0);
    packer_free(packer);
    buffer_free(&out);
    free(data);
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

START_TEST(packed_bytes_do_not_depend_on_addresses)
{
    /* Tiny, since the smaller the hash table, the likelier that a stray entry shows. */
    uint8_t rows[50] = { [0] = PNG_UP, [25] = PNG_UP };
    for (int i = 0; i < 24; i++)
        rows[1 + i] = 1 + i % 4;
    struct buffer files[1500] = { 0 };
    struct error err;
    for (size_t i = 0; i < ARRAY_LEN(files); i++) {
        /* Each file keeps its buffer, which moves the packer's own memory along. */
        ck_assert(buffer_reserve(&files[i], 70000, &err));
        struct packer *packer = packer_new(PACKER_FASTEST, &err);
        ck_assert(packer_add(packer, (struct bytes){ rows, sizeof rows }, true, &files[i], &err));
        packer_free(packer);
        ck_assert_uint_eq(files[i].size, files[0].size);
        ck_assert(memcmp(files[i].data, files[0].data, files[0].size) == 0);
    }
    for (size_t i = 0; i < ARRAY_LEN(files); i++)
        buffer_free(&files[i]);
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
    tcase_add_loop_test(tests, png_has_the_fewest_channels_and_optimizing_shrinks_it, 0,
                        ARRAY_LEN(contents));
    tcase_add_test(tests, last_pixel_can_rule_out_a_palette_and_rgb);
    tcase_add_loop_test(tests, plain_pixel_art_is_nearly_as_small_as_optimized, 0, 2);
    tcase_add_test(tests, large_png_is_packed_in_pieces_that_join);
    tcase_add_loop_test(tests, given_palette_is_written_in_its_order, 0, 3);
    tcase_add_loop_test(tests, zlib_reads_any_pieces_as_one_stream, 0, 3);
    tcase_add_loop_test(tests, raw_is_one_zstd_frame_that_states_its_size, 0, ARRAY_LEN(sizes));
    tcase_add_test(tests, packed_bytes_do_not_depend_on_addresses);
    tcase_add_test(tests, picture_of_no_area_is_refused);
    tcase_add_test(tests, difference_is_the_box_round_the_changes);
    if (corpus_path("sprites"))
        tcase_add_loop_test(tests, raw_sprite_is_at_most_twice_its_png, 0, ARRAY_LEN(repainted));
}
