/* Averages what is kept into ever smaller images, and fills the holes of each from the next. While
 * it does, alpha says whether a pixel has a colour. */
#include "lossy/hidden.h"

#include <string.h>

static bool is_near_visible(const struct image *image, int x, int y)
{
    for (int row = MAX(y - 1, 0); row <= MIN(y + 1, image->height - 1); row++)
        for (int column = MAX(x - 1, 0); column <= MIN(x + 1, image->width - 1); column++)
            if (image_at(image, column, row)[3])
                return true;
    return false;
}

static void average_four(const struct image *image, int x, int y, uint8_t *out)
{
    int sums[3] = { 0 }, count = 0;
    for (int row = y; row < MIN(y + 2, image->height); row++)
        for (int column = x; column < MIN(x + 2, image->width); column++) {
            const uint8_t *pixel = image_at(image, column, row);
            if (!pixel[3])
                continue;
            for (int channel = 0; channel < 3; channel++)
                sums[channel] += pixel[channel];
            count++;
        }
    for (int channel = 0; channel < 3; channel++)
        out[channel] = count ? (sums[channel] + count / 2) / count : 0;
    out[3] = count > 0;
}

/* Bilinear, for pixel (x, y) of an image of twice the size. */
static void interpolate(const struct image *half, int x, int y, uint8_t *out)
{
    int far_x = MIN(MAX(x / 2 + (x % 2 ? 1 : -1), 0), half->width - 1);
    int far_y = MIN(MAX(y / 2 + (y % 2 ? 1 : -1), 0), half->height - 1);
    const uint8_t *nearest = image_at(half, x / 2, y / 2), *across = image_at(half, far_x, y / 2);
    const uint8_t *down = image_at(half, x / 2, far_y), *diagonal = image_at(half, far_x, far_y);
    for (int i = 0; i < 3; i++)
        out[i] = (9 * nearest[i] + 3 * across[i] + 3 * down[i] + diagonal[i] + 8) / 16;
}

static bool fill_holes(const struct image *image, struct error *err)
{
    if (image->width == 1 && image->height == 1)
        return true;
    struct image half;
    if (!image_create(&half, (struct size){ (image->width + 1) / 2, (image->height + 1) / 2 }, err))
        return false;
    for (int y = 0; y < half.height; y++)
        for (int x = 0; x < half.width; x++)
            average_four(image, 2 * x, 2 * y, image_at(&half, x, y));
    bool ok = fill_holes(&half, err);
    for (int y = 0; ok && y < image->height; y++)
        for (int x = 0; x < image->width; x++)
            if (!image_at(image, x, y)[3])
                interpolate(&half, x, y, image_at(image, x, y));
    image_free(&half);
    return ok;
}

bool smooth_hidden(const struct image *image, struct image *smoothed, struct error *err)
{
    if (!image_create(smoothed, (struct size){ image->width, image->height }, err))
        return false;
    for (int y = 0; y < image->height; y++) {
        memcpy(image_at(smoothed, 0, y), image_at(image, 0, y), (size_t)image->width * 4);
        for (int x = 0; x < image->width; x++)
            if (!image_at(image, x, y)[3])
                image_at(smoothed, x, y)[3] = is_near_visible(image, x, y);
    }
    if (!fill_holes(smoothed, err)) {
        image_free(smoothed);
        return false;
    }
    for (int y = 0; y < image->height; y++)
        for (int x = 0; x < image->width; x++)
            image_at(smoothed, x, y)[3] = image_at(image, x, y)[3];
    return true;
}
