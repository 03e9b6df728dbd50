/* Reading and writing JPEGs. */
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/memory.h"
#include "codec/decode.h"
#include "codec/encode.h"
#include "tests/unit/image_fixtures.h"

static struct buffer jpeg_of(const struct image *image)
{
    struct buffer file = { 0 };
    struct error err;
    ck_assert_msg(encode_jpeg(rows_of_image(image), &file, &err), "%s", err.message);
    return file;
}

static struct buffer sample_jpeg(void)
{
    struct image image = random_image(&(uint64_t){ 3 }, 40, 40);
    struct buffer file = jpeg_of(&image);
    image_free(&image);
    return file;
}

static const char *const kinds[] = {
    "-sampling-factor 1x1", "-sampling-factor 2x2", "-interlace JPEG",
    "-colorspace Gray",     "-colorspace CMYK",
};

START_TEST(each_kind_equals_imagemagick)
{
    char *arguments = xformat("-seed 1 -size 67x45 plasma:fractal %s in.jpg", kinds[_i]);
    magick(arguments);
    free(arguments);
    struct buffer file = contents_of("in.jpg");
    struct image image = decoded(buffer_bytes(&file));
    struct image expected = magick_image("in.jpg -colorspace sRGB", (struct size){ 67, 45 });
    ck_assert_int_le(distance_between(&image, &expected), 1);
    image_free(&expected);
    image_free(&image);
    buffer_free(&file);
}
END_TEST

START_TEST(file_cut_off_anywhere_is_refused_despite_its_thumbnail)
{
    static const uint8_t start[] = { 0xff, 0xd8, 0xff, 0xe1, 0, 6, 0xff, 0xd8, 0xff, 0xd9 };
    struct buffer plain = sample_jpeg();
    struct buffer file = { 0 };
    struct error err;
    ck_assert(buffer_append(&file, start, sizeof start, &err));
    ck_assert(buffer_append(&file, plain.data + 2, plain.size - 2, &err));
    struct image image = decoded(buffer_bytes(&file));
    image_free(&image);

    for (size_t size = 2; size < file.size; size++) {
        struct bytes part = { file.data, size };
        if (image_probe(part, &(struct image_info){ 0 }, &err) || image_decode(part, &image, &err))
            ck_abort_msg("%zu of %zu bytes passed", size, file.size);
        ck_assert_str_eq(err.message, "the JPEG ends early");
    }
    buffer_free(&file);
    buffer_free(&plain);
}
END_TEST

START_TEST(lost_data_is_refused_and_nothing_is_printed)
{
    struct buffer file = sample_jpeg();
    file.size -= 40;
    memmove(file.data + file.size - 2, file.data + file.size + 38, 2);

    int saved = dup(STDERR_FILENO);
    int log = open("stderr", O_WRONLY | O_CREAT, 0600);
    dup2(log, STDERR_FILENO);
    struct image image;
    struct error err;
    bool ok = image_decode(buffer_bytes(&file), &image, &err);
    dup2(saved, STDERR_FILENO);

    ck_assert(!ok);
    ck_assert_ptr_nonnull(strstr(err.message, "premature end"));
    ck_assert_int_eq(lseek(log, 0, SEEK_END), 0);
    close(log);
    close(saved);
    buffer_free(&file);
}
END_TEST

START_TEST(huge_size_is_refused_from_the_header)
{
    struct buffer file = sample_jpeg();
    uint8_t *frame = memmem(file.data, file.size, "\xff\xc0", 2);
    ck_assert_ptr_nonnull(frame);
    memset(frame + 5, 0x70, 4);
    struct error err;
    ck_assert(!image_probe(buffer_bytes(&file), &(struct image_info){ 0 }, &err));
    ck_assert_ptr_nonnull(strstr(err.message, "28784x28784 pixels is past the limit"));
    buffer_free(&file);
}
END_TEST

START_TEST(written_file_is_close_to_the_picture)
{
    /* Several bands in, and several steps of output. */
    struct size size = { 1100, 700 };
    struct image image = magick_image("-seed 1 -size 1100x700 plasma:fractal -blur 0x1", size);
    struct buffer file = jpeg_of(&image);
    ck_assert_uint_gt(file.size, 64 * 1024);
    struct image read = decoded(buffer_bytes(&file));
    ck_assert_int_le(distance_between(&image, &read), 12);
    image_free(&read);
    image_free(&image);
    buffer_free(&file);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, file_cut_off_anywhere_is_refused_despite_its_thumbnail);
    tcase_add_test(tests, lost_data_is_refused_and_nothing_is_printed);
    tcase_add_test(tests, huge_size_is_refused_from_the_header);
    if (have_magick()) {
        tcase_add_loop_test(tests, each_kind_equals_imagemagick, 0, ARRAY_LEN(kinds));
        tcase_add_test(tests, written_file_is_close_to_the_picture);
    }
}
