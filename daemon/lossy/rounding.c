#include "lossy/rounding.h"

#include <assert.h>
#include <stdlib.h>

enum { COARSEST_WHERE_SMOOTH = 4, COARSEST_WHERE_FAINT = 32 };

/* Whether the four pixels around it are all within a step of it. */
static bool is_smooth(const struct image *image, int x, int y, int step)
{
    const uint8_t *pixel = image_at(image, x, y);
    const uint8_t *around[] = {
        image_at(image, MAX(x - 1, 0), y),
        image_at(image, MIN(x + 1, image->width - 1), y),
        image_at(image, x, MAX(y - 1, 0)),
        image_at(image, x, MIN(y + 1, image->height - 1)),
    };
    for (int i = 0; i < 4; i++)
        for (int channel = 0; channel < 3; channel++)
            if (abs(around[i][channel] - pixel[channel]) >= step)
                return false;
    return true;
}

static int step_at(const struct original *original, int x, int y, int step)
{
    if (step > COARSEST_WHERE_SMOOTH && is_smooth(original->image, x, y, step))
        step = COARSEST_WHERE_SMOOTH;
    /* A clear pixel's colour is filtered into its neighbours, however opaque they are. */
    int alpha = image_at(original->image, x, y)[3];
    if (alpha && !original->is_premultiplied)
        for (; alpha < 128 && step < COARSEST_WHERE_FAINT; alpha *= 2)
            step *= 2;
    return step;
}

void round_colours(const struct original *original, int step, const struct image *rounded)
{
    for (int y = 0; y < rounded->height; y++)
        for (int x = 0; x < rounded->width; x++) {
            const uint8_t *from = image_at(original->image, x, y);
            uint8_t *to = image_at(rounded, x, y);
            int here = step_at(original, x, y, step);
            for (int channel = 0; channel < 3; channel++) {
                int value = from[channel];
                int most = original->is_premultiplied ? MAX(from[3], value) : 255;
                /* Ties go to the even multiple, so that nothing grows lighter on the whole. */
                int nearest = (value + here / 2 - !(value & here)) & -here;
                to[channel] = MIN(nearest, most);
            }
            to[3] = from[3];
        }
}

void round_alpha(const struct image *image, int step, const struct image *rounded)
{
    assert(255 % step == 0);
    uint8_t nearest[256];
    for (int alpha = 0; alpha < 256; alpha++)
        nearest[alpha] = (alpha + step / 2) / step * step;
    for (int y = 0; y < image->height; y++)
        for (int x = 0; x < image->width; x++)
            image_at(rounded, x, y)[3] = nearest[image_at(image, x, y)[3]];
}
