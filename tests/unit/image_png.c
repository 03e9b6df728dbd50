/* Reading PNGs. */
#include <glob.h>
#include <libdeflate.h>
#include <png.h>
#include <stdlib.h>

#include "base/memory.h"
#include "codec/decode.h"
#include "codec/png_file.h"
#include "source/png_bands.h"
#include "tests/support/files.h"
#include "tests/unit/image_fixtures.h"

static const struct kind {
    int colour, depth;
    bool transparency;
} kinds[] = {
    { PNG_RGBA, 8, false },        { PNG_RGB, 8, false },    { PNG_GREY_ALPHA, 8, false },
    { PNG_INDEXED, 8, false },     { PNG_INDEXED, 8, true }, { PNG_INDEXED, 4, true },
    { PNG_INDEXED, 2, true },      { PNG_INDEXED, 1, true }, { PNG_GREY, 8, false },
    { PNG_GREY, 8, true },         { PNG_GREY, 4, true },    { PNG_GREY, 2, true },
    { PNG_GREY, 1, false },        { PNG_RGBA, 16, false },  { PNG_RGB, 16, false },
    { PNG_GREY_ALPHA, 16, false }, { PNG_GREY, 16, false },
};

enum { SHALLOW_KINDS = ARRAY_LEN(kinds) - 4 }; /* Those of 16 bits come last. */

static void append_bytes(png_structp writer, png_bytep data, size_t size)
{
    struct error err;
    if (!buffer_append(png_get_io_ptr(writer), data, size, &err))
        ck_abort_msg("%s", err.message);
}

/* Written by libpng, in several IDAT chunks. Each row is the first bytes of the image's.
 * Those of an odd height are interlaced. */
static struct buffer png_of_kind(const struct image *image, struct kind kind, int filters)
{
    struct buffer file = { 0 };
    png_structp writer = png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, NULL, NULL);
    png_infop info = png_create_info_struct(writer);
    png_set_write_fn(writer, &file, append_bytes, NULL);
    png_set_compression_buffer_size(writer, 200);
    png_set_filter(writer, 0, filters);
    int width = kind.depth == 16 ? image->width / 2 : image->width;
    png_set_IHDR(writer, info, width, image->height, kind.depth, kind.colour, image->height % 2, 0,
                 0);

    png_color palette[256];
    png_byte alphas[256];
    for (int i = 0; i < 256; i++) {
        palette[i] = (png_color){ i, 255 - i, i * 7 };
        alphas[i] = i * 37;
    }
    if (kind.colour == PNG_INDEXED)
        png_set_PLTE(writer, info, palette, 1 << kind.depth);
    if (kind.transparency)
        png_set_tRNS(writer, info, alphas, 1 << (kind.depth - 1), &(png_color_16){ .gray = 0 });
    png_write_info(writer, info);
    for (int pass = png_set_interlace_handling(writer); pass > 0; pass--)
        for (int y = 0; y < image->height; y++)
            png_write_row(writer, image_at(image, 0, y));
    png_write_end(writer, NULL);
    png_destroy_write_struct(&writer, &info);
    return file;
}

static struct buffer sample_png(void)
{
    struct image image = random_image(&(uint64_t){ 3 }, 24, 16);
    struct buffer file = png_of_kind(&image, kinds[0], PNG_ALL_FILTERS);
    image_free(&image);
    return file;
}

/* False if the fast path leaves the file to libpng. */
static bool check_fast_path(struct bytes file, const char *name)
{
    struct png_file png;
    struct image expected;
    struct error err;
    ck_assert_msg(png_file_parse(file, &png, &err) && png_decode_any(&png, &expected, &err),
                  "%s: %s", name, err.message);
    const struct kernels sets[] = { kernels_portable, *kernels_for_this_cpu() };
    bool taken = true;
    for (size_t i = 0; taken && i < ARRAY_LEN(sets); i++) {
        struct image image;
        taken = png_decode_fast(&sets[i], &png, &image);
        if (taken) {
            ck_assert_msg(distance_between(&image, &expected) == 0, "%s differs", name);
            image_free(&image);
        }
    }
    image_free(&expected);
    return taken;
}

static void check_refused(struct bytes file, const char *cause)
{
    struct image_info info;
    struct image image;
    struct error err;
    ck_assert(!image_probe(file, &info, &err));
    ck_assert_msg(strstr(err.message, cause), "\"%s\" lacks \"%s\"", err.message, cause);
    ck_assert(!image_decode(file, &image, &err));
    ck_assert_ptr_nonnull(strstr(err.message, cause));
}

/* Makes the checksums right, and clears the reserved bit in each name. The standard has a chunk
 * with that bit passed over, as the fast path does, but newer releases of libpng refuse the file.
 */
static void mend_chunks(struct buffer file)
{
    for (size_t at = PNG_SIGNATURE_SIZE; at + PNG_CHUNK_OVERHEAD <= file.size;) {
        size_t size = png_number(file.data + at);
        if (size > file.size - at - PNG_CHUNK_OVERHEAD)
            return;
        uint8_t *type = file.data + at + 4;
        type[2] &= ~0x20;
        png_save_uint_32(type + 4 + size, libdeflate_crc32(0, type, size + 4));
        at += size + PNG_CHUNK_OVERHEAD;
    }
}

START_TEST(fast_path_equals_libpng_for_every_filter)
{
    static const int filters[] = { PNG_FILTER_NONE, PNG_FILTER_SUB,   PNG_FILTER_UP,
                                   PNG_FILTER_AVG,  PNG_FILTER_PAETH, PNG_ALL_FILTERS };
    uint64_t seed = _i;
    for (int round = 0; round < 120; round++) {
        int width = 1 + (kinds[_i].depth == 16) + random_below(&seed, round % 5 ? 100 : 9);
        struct image image = random_image(&seed, width, 1 + random_below(&seed, 30));
        struct buffer file = png_of_kind(&image, kinds[_i], filters[round % ARRAY_LEN(filters)]);
        ck_assert(check_fast_path(buffer_bytes(&file), "a generated file"));
        buffer_free(&file);
        image_free(&image);
    }
}
END_TEST

enum { BANDED_ORDERS = 3 };
static const struct order banded_orders[BANDED_ORDERS] = { { .factor = { 0.5, 0.5 } },
                                                           { .factor = { 1, 1 } },
                                                           { .factor = { 1, 1 }, .trim = true } };

/* Renders the image as the next save, in place of the products, and compares it with a decoding. */
static void save_banded(const struct image *image, struct kind kind, int filters,
                        struct product *products, bool must_equal)
{
    struct buffer file = png_of_kind(image, kind, filters);
    struct product made[BANDED_ORDERS] = { 0 }, wanted[BANDED_ORDERS] = { 0 };
    for (int i = 0; i < BANDED_ORDERS; i++)
        made[i].earlier = &products[i];
    struct source_input input = { .bytes = buffer_bytes(&file) };
    struct image picture = decoded(input.bytes);
    struct error err;
    bool is_added;
    ck_assert(png_bands_render(&input, banded_orders, BANDED_ORDERS, made, &is_added, &err));
    ck_assert(is_added);
    ck_assert(products_take_picture(wanted, banded_orders, BANDED_ORDERS, &picture, &err));
    for (int i = 0; i < BANDED_ORDERS; i++) {
        ck_assert_int_eq(digest_equal(made[i].parts->digest, wanted[i].parts->digest), must_equal);
        product_free(&wanted[i]);
        product_free(&products[i]);
        products[i] = made[i];
    }
    buffer_free(&file);
}

START_TEST(a_save_that_decodes_only_some_rows_equals_one_that_decodes_all)
{
    static const int filters[] = { PNG_ALL_FILTERS, PNG_FILTER_UP, PNG_FILTER_PAETH };
    enum { WIDTH = 37, HEIGHT = 230 };
    uint64_t seed = _i;
    struct image image = random_image(&seed, WIDTH, HEIGHT);
    struct product products[BANDED_ORDERS] = { 0 };
    for (int save = 0; save < 30; save++) {
        /* Under the filter Up, adding to all the rest changes the file in just one row. */
        int top = random_below(&seed, HEIGHT), end = save % 2 ? HEIGHT : MIN(top + 9, HEIGHT);
        for (uint8_t *at = image_at(&image, 0, top); at < image_at(&image, 0, end); at++)
            *at += 85;
        save_banded(&image, kinds[_i], filters[save / 10], products, true);
    }
    /* The same rows in another palette. */
    struct kind other = kinds[_i];
    other.transparency ^= other.colour == PNG_INDEXED;
    save_banded(&image, other, PNG_FILTER_PAETH, products, true);
    for (int i = 0; i < BANDED_ORDERS; i++)
        product_free(&products[i]);
    image_free(&image);
}
END_TEST

START_TEST(rows_that_a_save_left_alone_come_from_the_earlier_frame)
{
    struct image image = flat_image(40, 200, (uint8_t[]){ 10, 20, 30, 255 });
    struct product products[BANDED_ORDERS] = { 0 };
    save_banded(&image, kinds[0], PNG_ALL_FILTERS, products, true);
    for (int i = 0; i < BANDED_ORDERS; i++) {
        const struct image *made = &products[i].parts->image;
        ++*image_at(made, 0, made->height - 1);
    }
    paint(&image, (struct rect){ 0, 0, 8, 8 }, (uint8_t[]){ 200, 0, 0, 255 });
    save_banded(&image, kinds[0], PNG_ALL_FILTERS, products, false);
    for (int i = 0; i < BANDED_ORDERS; i++)
        product_free(&products[i]);
    image_free(&image);
}
END_TEST

START_TEST(file_cut_off_anywhere_is_refused)
{
    struct buffer file = sample_png();
    check_refused((struct bytes){ file.data, 0 }, "empty");
    for (size_t size = 1; size < file.size; size++)
        check_refused((struct bytes){ file.data, size }, "the PNG ends early");
    buffer_free(&file);
}
END_TEST

START_TEST(bytes_after_the_end_do_no_harm)
{
    struct buffer file = sample_png();
    ck_assert(buffer_append(&file, "\r\nleft over", 11, &(struct error){ 0 }));
    ck_assert(check_fast_path(buffer_bytes(&file), "the sample"));
    buffer_free(&file);
}
END_TEST

static const struct {
    uint32_t width, height;
    const char *cause;
} claims[] = {
    { 0, 16, "width or height of 0" },
    { IMAGE_MAX_SIDE + 1, 1, "32769x1 pixels is past the limit" },
    { 20000, 20000, "past the limit" },
    { UINT32_MAX, UINT32_MAX, "past the limit" },
    { 16000, 16000, "too little data for 16000x16000" },
};

START_TEST(impossible_size_is_refused_from_the_header)
{
    struct buffer file = sample_png();
    png_save_uint_32(file.data + 16, claims[_i].width);
    png_save_uint_32(file.data + 20, claims[_i].height);
    mend_chunks(file);
    check_refused(buffer_bytes(&file), claims[_i].cause);
    buffer_free(&file);
}
END_TEST

START_TEST(other_files_are_named_for_what_they_are)
{
    check_refused((struct bytes){ (const uint8_t *)"%PDF-1", 6 }, "not a PNG, JPEG");
}
END_TEST

START_TEST(damaged_file_is_refused_or_read_as_libpng_reads_it)
{
    uint64_t seed = _i;
    int refused = 0;
    for (int round = 0; round < 150; round++) {
        struct image image = random_image(&seed, 19, 7 + round % 2);
        struct buffer file = png_of_kind(&image, kinds[_i], PNG_ALL_FILTERS);
        image_free(&image);
        size_t at = random_below(&seed, (int)file.size);
        file.data[at] ^= 1 << random_below(&seed, 8);
        mend_chunks(file);

        struct error err = { 0 };
        if (image_decode(buffer_bytes(&file), &image, &err))
            check_fast_path(buffer_bytes(&file), "a damaged file");
        else
            refused += strstr(err.message, "PNG") || strstr(err.message, "limit");
        image_free(&image);
        buffer_free(&file);
    }
    ck_assert_int_gt(refused, 0);
}
END_TEST

static const char *const ways_to_save[] = {
    "-define png:color-type=0 -define png:bit-depth=8 PNG:out.png",
    "-define png:color-type=4 PNG:out.png",
    "PNG8:out.png",
    "PNG24:out.png",
    "-interlace PNG PNG32:out.png",
    "PNG64:out.png",
    "-set gamma 0.8 PNG32:out.png",
};

START_TEST(one_picture_saved_in_any_way_gives_the_same_pixels)
{
    struct image image = flat_image(21, 13, (const uint8_t[4]){ 0 });
    for (int x = 2; x < 19; x++)
        paint(&image, (struct rect){ x, 3, 1, 8 },
              (const uint8_t[]){ 13 * x, 13 * x, 13 * x, 255 });
    save_png("in.png", &image);
    char *arguments = xformat("in.png %s", ways_to_save[_i]);
    magick(arguments);
    free(arguments);

    struct buffer file = contents_of("out.png");
    struct image read = decoded(buffer_bytes(&file));
    ck_assert_int_eq(distance_between(&read, &image), 0);
    image_free(&read);
    image_free(&image);
    buffer_free(&file);
}
END_TEST

static glob_t corpus_files(const char *folder, const char *pattern)
{
    glob_t found;
    char *whole = xformat("%s/%s", corpus_path(folder), pattern);
    ck_assert_int_eq(glob(whole, 0, NULL, &found), 0);
    free(whole);
    return found;
}

START_TEST(valid_pngsuite_equals_libpng_and_imagemagick)
{
    glob_t found = corpus_files("pngsuite", "[!x]*.png");
    ck_assert_uint_eq(found.gl_pathc, 161);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        const char *path = found.gl_pathv[i];
        struct buffer file = contents_of(path);
        check_fast_path(buffer_bytes(&file), path);

        struct image image = decoded(buffer_bytes(&file));
        write_file("in.png", (struct blob){ (char *)file.data, file.size });
        struct image expected =
            magick_image("in.png -set colorspace sRGB", (struct size){ image.width, image.height });
        ck_assert_msg(distance_between(&image, &expected) == 0, "%s differs", path);
        image_free(&expected);
        image_free(&image);
        buffer_free(&file);
    }
    globfree(&found);
}
END_TEST

static const struct {
    const char *name, *cause;
} invalid[] = {
    { "xc1n0g08", "colour type 1" },   { "xc9n2c08", "colour type 9" },
    { "xcrn0g04", "signature" },       { "xcsn0g01", "IDAT chunk has a wrong checksum" },
    { "xd0n2c08", "bit depth of 0" },  { "xd3n2c08", "bit depth of 3" },
    { "xd9n2c08", "bit depth of 99" }, { "xdtn0g01", "no image data" },
    { "xlfn0g04", "signature" },       { "xhdn0g08", "IHDR chunk has a wrong checksum" },
    { "xs1n0g01", "signature" },       { "xs2n0g01", "signature" },
    { "xs4n0g01", "signature" },       { "xs7n0g01", "signature" },
};

START_TEST(invalid_pngsuite_is_refused_with_its_cause)
{
    char *path = xformat("%s/%s.png", corpus_path("pngsuite"), invalid[_i].name);
    struct buffer file = contents_of(path);
    check_refused(buffer_bytes(&file), invalid[_i].cause);
    buffer_free(&file);
    free(path);
}
END_TEST

START_TEST(real_art_takes_the_fast_path)
{
    static const char *const patterns[] = { "*/*/*.png", "*/*/*/*.png" };
    for (size_t depth = 0; depth < ARRAY_LEN(patterns); depth++) {
        glob_t found = corpus_files("sprites", patterns[depth]);
        for (size_t i = 0; i < found.gl_pathc; i += 7) {
            struct buffer file = contents_of(found.gl_pathv[i]);
            ck_assert_msg(check_fast_path(buffer_bytes(&file), found.gl_pathv[i]), "%s is slow",
                          found.gl_pathv[i]);
            buffer_free(&file);
        }
        globfree(&found);
    }
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, fast_path_equals_libpng_for_every_filter, 0, ARRAY_LEN(kinds));
    tcase_add_loop_test(tests, a_save_that_decodes_only_some_rows_equals_one_that_decodes_all, 0,
                        SHALLOW_KINDS);
    tcase_add_test(tests, rows_that_a_save_left_alone_come_from_the_earlier_frame);
    tcase_add_test(tests, file_cut_off_anywhere_is_refused);
    tcase_add_test(tests, bytes_after_the_end_do_no_harm);
    tcase_add_loop_test(tests, impossible_size_is_refused_from_the_header, 0, ARRAY_LEN(claims));
    tcase_add_test(tests, other_files_are_named_for_what_they_are);
    tcase_add_loop_test(tests, damaged_file_is_refused_or_read_as_libpng_reads_it, 0,
                        ARRAY_LEN(kinds));
    bool with_magick = have_magick();
    if (with_magick)
        tcase_add_loop_test(tests, one_picture_saved_in_any_way_gives_the_same_pixels, 0,
                            ARRAY_LEN(ways_to_save));
    if (corpus_path("pngsuite")) {
        tcase_add_loop_test(tests, invalid_pngsuite_is_refused_with_its_cause, 0,
                            ARRAY_LEN(invalid));
        if (with_magick)
            tcase_add_test(tests, valid_pngsuite_equals_libpng_and_imagemagick);
    }
    if (corpus_path("sprites"))
        tcase_add_test(tests, real_art_takes_the_fast_path);
}
