#include "tests/unit/image_fixtures.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/memory.h"
#include "codec/decode.h"
#include "codec/encode.h"

void paint(const struct image *image, struct rect area, const uint8_t *colour)
{
    for (int y = area.y; y < area.y + area.height; y++)
        for (int x = area.x; x < area.x + area.width; x++)
            memcpy(image_at(image, x, y), colour, 4);
}

struct image flat_image(int width, int height, const uint8_t *colour)
{
    struct image image;
    struct error err;
    if (!image_create(&image, (struct size){ width, height }, &err))
        ck_abort_msg("%s", err.message);
    paint(&image, (struct rect){ 0, 0, width, height }, colour);
    return image;
}

static void paint_random_shape(uint64_t *seed, const struct image *image)
{
    struct rect area = { .x = random_below(seed, image->width) };
    area.y = random_below(seed, image->height);
    area.width = 1 + random_below(seed, image->width);
    area.height = 1 + random_below(seed, image->height);
    area = rect_intersect(rect_grow(area, 1), (struct rect){ 0, 0, image->width, image->height });
    int base = random_below(seed, 256);
    int slope = random_below(seed, 3);
    int noise = random_below(seed, 3) ? 1 : 256;
    int alpha = (const int[]){ 0, 255, 255, -1 }[random_below(seed, 4)];
    for (int y = area.y; y < area.y + area.height; y++) {
        for (int x = area.x; x < area.x + area.width; x++) {
            uint8_t *pixel = image_at(image, x, y);
            for (int c = 0; c < 4; c++)
                pixel[c] = base * (c + 1) + slope * (c % 2 ? x : y) + random_below(seed, noise);
            if (alpha >= 0)
                pixel[3] = alpha;
        }
    }
}

struct image random_image(uint64_t *seed, int width, int height)
{
    struct image image = flat_image(width, height, (const uint8_t[4]){ 0 });
    for (int shapes = 1 + random_below(seed, 6); shapes > 0; shapes--)
        paint_random_shape(seed, &image);
    return image;
}

struct buffer contents_of(const char *path)
{
    struct buffer file = { 0 };
    struct error err;
    ck_assert_msg(file_read(path, &file, &err), "%s %s", path, err.message);
    return file;
}

struct image decoded(struct bytes file)
{
    struct image_info info;
    struct image image;
    struct error err;
    ck_assert_msg(image_probe(file, &info, &err), "%s", err.message);
    ck_assert_msg(image_decode(file, &image, &err), "%s", err.message);
    ck_assert(size_equal(info.size, (struct size){ image.width, image.height }));
    return image;
}

void save_png(const char *path, const struct image *image)
{
    struct buffer file = { 0 };
    struct error err;
    ck_assert(encode_png(rows_of_image(image), &file, &err));
    ck_assert(file_write(path, buffer_bytes(&file), &err));
    buffer_free(&file);
}

int distance_between(const struct image *a, const struct image *b)
{
    if (a->width != b->width || a->height != b->height)
        ck_abort_msg("%dx%d against %dx%d", a->width, a->height, b->width, b->height);
    int most = 0;
    for (int y = 0; y < a->height; y++) {
        const uint8_t *row_a = image_at(a, 0, y);
        const uint8_t *row_b = image_at(b, 0, y);
        for (int i = 0; i < a->width * 4; i++)
            most = MAX(most, abs(row_a[i] - row_b[i]));
    }
    return most;
}

bool have_magick(void)
{
    if (system("convert -version >/dev/null 2>&1") == 0)
        return true;
    puts("SKIP: the comparisons with ImageMagick, since it is not installed");
    fflush(stdout);
    return false;
}

void magick(const char *arguments)
{
    char *command = xformat("convert -quiet %s", arguments);
    ck_assert_msg(system(command) == 0, "%s failed", command);
    free(command);
}

struct image magick_image(const char *arguments, struct size size)
{
    char *with_output = xformat("%s -depth 16 -endian MSB rgba:magick.rgba", arguments);
    magick(with_output);
    free(with_output);

    struct buffer wide = contents_of("magick.rgba");
    struct image image = flat_image(size.width, size.height, (const uint8_t[4]){ 0 });
    ck_assert_uint_eq(wide.size, 2 * image.stride * image.height);
    for (size_t i = 0; i < wide.size / 2; i++)
        image.pixels[i] = (wide.data[2 * i] * 256 + wide.data[2 * i + 1] + 128) / 257;
    buffer_free(&wide);
    return image;
}

struct sprite sprite_of(const struct image *source, struct sprite_spec spec)
{
    struct sprite sprite;
    struct error err;
    if (!sprites_make(source, &spec, 1, &sprite, &err))
        ck_abort_msg("%s", err.message);
    return sprite;
}
