#include "texture/dither.h"

#include <stdlib.h>

#include "os/lock.h"

enum { FEWEST_BITS = 4, MOST_BITS = 6, RANKS = 16 };

static const uint8_t bayer[4][4] = {
    { 0, 8, 2, 10 },
    { 12, 4, 14, 6 },
    { 3, 11, 1, 9 },
    { 15, 7, 13, 5 },
};

static uint8_t codes[MOST_BITS - FEWEST_BITS + 1][RANKS][256];

/* Never falls as the value rises, which keeps a colour at most its alpha. */
static int code_of(int value, int bits, int rank)
{
    int top = (1 << bits) - 1;
    int nearest = (value * top + 127) / 255;
    /* GPUs widen a code by rounding or by repeating its bits. Both land less than 1 away. */
    if (abs(value * top - nearest * 255) < top)
        return nearest;
    return (value * top + (2 * rank + 1) * 255 / (2 * RANKS)) / 255;
}

static void fill_codes(void)
{
    for (int bits = FEWEST_BITS; bits <= MOST_BITS; bits++)
        for (int rank = 0; rank < RANKS; rank++)
            for (int value = 0; value < 256; value++)
                codes[bits - FEWEST_BITS][rank][value] = code_of(value, bits, rank);
}

static inline unsigned append(unsigned texel, int bits, int rank, uint8_t value)
{
    return bits ? texel << bits | codes[bits - FEWEST_BITS][rank][value] : texel;
}

static inline void dither(const struct image *picture, int red_blue, int green, int alpha,
                          uint8_t *out)
{
    static struct once once = ONCE_INITIALIZER;
    once_run(&once, fill_codes);
    for (int y = 0; y < picture->height; y++) {
        const uint8_t *in = image_at(picture, 0, y);
        for (int x = 0; x < picture->width; x++, in += 4) {
            int rank = bayer[y & 3][x & 3];
            unsigned texel = append(0, red_blue, rank, in[0]);
            texel = append(texel, green, rank, in[1]);
            texel = append(texel, red_blue, rank, in[2]);
            texel = append(texel, alpha, rank, in[3]);
            *out++ = texel & 0xff;
            *out++ = texel >> 8;
        }
    }
}

void dither_rgba4444(const struct image *picture, uint8_t *out)
{
    dither(picture, 4, 4, 4, out);
}

void dither_rgb565(const struct image *picture, uint8_t *out)
{
    dither(picture, 5, 6, 0, out);
}
