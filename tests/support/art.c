#include "tests/support/art.h"

#include <png.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <zstd.h>

#include <jpeglib.h> /* Needs stdio.h first. */

#include "tests/support/harness.h"

static size_t bytes_in(struct picture picture)
{
    return (size_t)4 * picture.width * picture.height;
}

struct picture picture_blank(int width, int height)
{
    struct picture picture = { width, height, NULL };
    picture.pixels = keep(calloc(bytes_in(picture) + 1, 1));
    return picture;
}

struct picture picture_draw(uint64_t seed, int width, int height, int margin)
{
    struct picture picture = picture_blank(width, height);
    for (int y = margin; y < height - margin; y++) {
        for (int x = margin; x < width - margin; x++) {
            uint8_t *pixel = pixel_at(picture, x, y);
            for (int channel = 0; channel < 3; channel++)
                pixel[channel] = random_below(&seed, 256);
            pixel[3] = random_below(&seed, 4) ? 255 : 1 + random_below(&seed, 254);
        }
    }
    return picture;
}

static void assert_holds(struct picture picture, int x, int y, int width, int height)
{
    ck_assert_msg(x >= 0 && y >= 0 && x + width <= picture.width && y + height <= picture.height,
                  "%dx%d at %d,%d is not inside %dx%d", width, height, x, y, picture.width,
                  picture.height);
}

struct picture picture_crop(struct picture picture, int x, int y, int width, int height)
{
    assert_holds(picture, x, y, width, height);
    struct picture part = picture_blank(width, height);
    for (int row = 0; row < height; row++)
        memcpy(pixel_at(part, 0, row), pixel_at(picture, x, y + row), (size_t)4 * width);
    return part;
}

void picture_paste(struct picture onto, struct picture part, int x, int y)
{
    assert_holds(onto, x, y, part.width, part.height);
    for (int row = 0; row < part.height; row++)
        memcpy(pixel_at(onto, x, y + row), pixel_at(part, 0, row), (size_t)4 * part.width);
}

bool picture_equal(struct picture a, struct picture b)
{
    return a.width == b.width && a.height == b.height &&
           memcmp(a.pixels, b.pixels, bytes_in(a)) == 0;
}

bool picture_looks_equal(struct picture a, struct picture b)
{
    if (a.width != b.width || a.height != b.height)
        return false;
    for (size_t i = 0; i < bytes_in(a); i += 4)
        if ((a.pixels[i + 3] || b.pixels[i + 3]) && memcmp(a.pixels + i, b.pixels + i, 4) != 0)
            return false;
    return true;
}

struct blob png_of(struct picture picture)
{
    png_image image = { .version = PNG_IMAGE_VERSION,
                        .width = picture.width,
                        .height = picture.height,
                        .format = PNG_FORMAT_RGBA,
                        .flags = PNG_IMAGE_FLAG_FAST };
    png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(image);
    char *data = keep(calloc(size + 1, 1));
    ck_assert(png_image_write_to_memory(&image, data, &size, 0, picture.pixels, 0, NULL));
    return (struct blob){ data, size };
}

struct blob jpeg_of(struct picture picture)
{
    struct jpeg_error_mgr errors;
    struct jpeg_compress_struct jpeg = { .err = jpeg_std_error(&errors) };
    unsigned char *data = NULL;
    unsigned long size = 0;
    jpeg_create_compress(&jpeg);
    jpeg_mem_dest(&jpeg, &data, &size);
    jpeg.image_width = picture.width;
    jpeg.image_height = picture.height;
    jpeg.input_components = 4;
    jpeg.in_color_space = JCS_EXT_RGBA;
    jpeg_set_defaults(&jpeg);
    jpeg_start_compress(&jpeg, TRUE);
    for (int y = 0; y < picture.height; y++)
        jpeg_write_scanlines(&jpeg, &(JSAMPROW){ pixel_at(picture, 0, y) }, 1);
    jpeg_finish_compress(&jpeg);
    jpeg_destroy_compress(&jpeg);
    return (struct blob){ keep(data), size };
}

struct picture save_sprite(const char *path, uint64_t seed, int width, int height)
{
    struct picture picture = picture_draw(seed, width, height, 2);
    write_file(path, png_of(picture));
    return picture;
}

static struct picture decode_jpeg(struct blob blob)
{
    struct jpeg_error_mgr errors;
    struct jpeg_decompress_struct jpeg = { .err = jpeg_std_error(&errors) };
    jpeg_create_decompress(&jpeg);
    jpeg_mem_src(&jpeg, (unsigned char *)blob.data, blob.size);
    jpeg_read_header(&jpeg, TRUE);
    jpeg.out_color_space = JCS_EXT_RGBA;
    jpeg_start_decompress(&jpeg);
    struct picture picture = picture_blank((int)jpeg.output_width, (int)jpeg.output_height);
    for (int y = 0; y < picture.height; y++)
        jpeg_read_scanlines(&jpeg, &(JSAMPROW){ pixel_at(picture, 0, y) }, 1);
    jpeg_finish_decompress(&jpeg);
    jpeg_destroy_decompress(&jpeg);
    return picture;
}

struct picture picture_decode(struct blob png_or_jpeg)
{
    if (strncmp(png_or_jpeg.data, "\xff\xd8", 2) == 0)
        return decode_jpeg(png_or_jpeg);
    png_image image = { .version = PNG_IMAGE_VERSION };
    ck_assert_msg(png_image_begin_read_from_memory(&image, png_or_jpeg.data, png_or_jpeg.size),
                  "%s", image.message);
    image.format = PNG_FORMAT_RGBA;
    struct picture picture = picture_blank((int)image.width, (int)image.height);
    ck_assert_msg(png_image_finish_read(&image, NULL, picture.pixels, 0, NULL), "%s",
                  image.message);
    return picture;
}

struct picture picture_of_raw(struct blob zstd, int width, int height)
{
    struct picture picture = picture_blank(width, height);
    size_t size = ZSTD_decompress(picture.pixels, bytes_in(picture), zstd.data, zstd.size);
    ck_assert_msg(size == bytes_in(picture), "not %dx%d texels: %s", width, height,
                  ZSTD_getErrorName(size));
    return picture;
}

int number_in(json_t *object, const char *key, size_t index)
{
    const json_t *number = json_array_get(json_object_get(object, key), index);
    if (!json_is_number(number))
        ck_abort_msg("no %s[%zu] in %.500s", key, index, json_text(object));
    return (int)json_number_value(number);
}

struct picture frame_cut(struct picture page, json_t *frame)
{
    struct picture whole = picture_blank(number_in(frame, "size", 0), number_in(frame, "size", 1));
    int x = number_in(frame, "rect", 0);
    int y = number_in(frame, "rect", 1);
    int width = number_in(frame, "rect", 2);
    int height = number_in(frame, "rect", 3);
    if (width == 0 || height == 0)
        return whole;

    struct picture box;
    if (json_is_true(json_at(frame, "rotated"))) {
        struct picture slot = picture_crop(page, x, y, height, width);
        box = picture_blank(width, height);
        for (int v = 0; v < height; v++)
            for (int u = 0; u < width; u++)
                memcpy(pixel_at(box, u, v), pixel_at(slot, height - 1 - v, u), 4);
    } else {
        box = picture_crop(page, x, y, width, height);
    }
    picture_paste(whole, box, number_in(frame, "offset", 0), number_in(frame, "offset", 1));
    return whole;
}

json_t *manifest_frame(json_t *manifest, const char *atlas, const char *name)
{
    json_t *frame = json_at(manifest, "atlases", atlas, "frames", name);
    if (!frame)
        ck_abort_msg("no frame %s in atlas %s: %.2000s", name, atlas, json_text(manifest));
    return frame;
}

json_t *manifest_page_of(json_t *manifest, const char *atlas, const char *name)
{
    json_int_t number = json_integer_value(json_at(manifest_frame(manifest, atlas, name), "page"));
    json_t *page = json_array_get(json_at(manifest, "atlases", atlas, "pages"), number);
    ck_assert_msg(page, "the page of %s is not in the manifest", name);
    return page;
}
