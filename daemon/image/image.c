#include "image/image.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "os/heap.h"

bool image_check_size(int64_t width, int64_t height, struct error *err)
{
    if (width < 0 || height < 0 || width > IMAGE_MAX_SIDE || height > IMAGE_MAX_SIDE ||
        width * height > IMAGE_MAX_PIXELS)
        return error_too_large(err, "%lldx%lld pixels is past the limit of %d a side and %d in all",
                               (long long)width, (long long)height, IMAGE_MAX_SIDE,
                               IMAGE_MAX_PIXELS);
    return true;
}

static bool create(struct image *image, struct size size, bool is_blank, struct error *err)
{
    *image = (struct image){ 0 };
    if (!image_check_size(size.width, size.height, err))
        return false;
    if (size.width == 0 || size.height == 0)
        return true;
    size_t stride = (size_t)size.width * 4;
    uint8_t *pixels = is_blank ? heap_allocate_blank_pixels(stride * size.height)
                               : heap_allocate_pixels(stride * size.height);
    if (!pixels)
        return error_set(err, ENOMEM, "cannot hold %dx%d pixels", size.width, size.height);
    *image = (struct image){ size.width, size.height, stride, pixels };
    return true;
}

bool image_create(struct image *image, struct size size, struct error *err)
{
    return create(image, size, false, err);
}

bool image_create_blank(struct image *image, struct size size, struct error *err)
{
    return create(image, size, true, err);
}

void image_free(struct image *image)
{
    heap_free_pixels(image->pixels);
    *image = (struct image){ 0 };
}

static bool runs_equal(const struct image *a, const struct image *b, int x, int y, int count)
{
    return memcmp(image_at(a, x, y), image_at(b, x, y), (size_t)count * 4) == 0;
}

struct rect image_difference(const struct image *a, const struct image *b)
{
    int top = 0;
    int bottom = a->width ? a->height : 0;
    while (top < bottom && runs_equal(a, b, 0, top, a->width))
        top++;
    if (top == bottom)
        return (struct rect){ 0 };
    while (runs_equal(a, b, 0, bottom - 1, a->width))
        bottom--;

    int left = a->width;
    int right = 0;
    for (int y = top; y < bottom; y++) {
        if (!runs_equal(a, b, 0, y, left))
            for (left = 0; runs_equal(a, b, left, y, 1);)
                left++;
        if (!runs_equal(a, b, right, y, a->width - right))
            for (right = a->width; runs_equal(a, b, right - 1, y, 1);)
                right--;
    }
    return (struct rect){ left, top, right - left, bottom - top };
}

static bool row_is_opaque(const uint8_t *row, int count)
{
    typedef uint8_t four_pixels __attribute__((vector_size(16)));
    four_pixels all = ~(four_pixels){ 0 }, next;
    int x = 0;
    for (; x + 4 <= count; x += 4, row += sizeof next) {
        memcpy(&next, row, sizeof next);
        all &= next;
    }
    uint8_t alpha = all[3] & all[7] & all[11] & all[15];
    for (; x < count; x++, row += 4)
        alpha &= row[3];
    return alpha == UINT8_MAX;
}

bool image_is_opaque(const struct image *image)
{
    for (int y = 0; y < image->height; y++)
        if (!row_is_opaque(image_at(image, 0, y), image->width))
            return false;
    return true;
}

void image_unpremultiply(const struct image *image)
{
    for (int y = 0; y < image->height; y++) {
        for (int x = 0; x < image->width; x++) {
            uint8_t *pixel = image_at(image, x, y);
            for (int c = 0; c < 3 && pixel[3] && pixel[3] < 255; c++)
                pixel[c] = MIN((pixel[c] * 255 + pixel[3] / 2) / pixel[3], 255);
        }
    }
}
