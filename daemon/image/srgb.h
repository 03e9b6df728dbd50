/* sRGB bytes to linear light and back, by tables that are the same on every machine. */
#ifndef IMAGE_SRGB_H
#define IMAGE_SRGB_H
#include "image/pixel.h"

/* The way back is indexed by a float's exponent and top ten bits, from the darkest value (which
 * still rounds to 0) to 1. */
#define SRGB_DARKEST 0x1p-13F
enum { SRGB_SHIFT = 13, SRGB_FIRST = (127 - 13) << 10, SRGB_STEPS = (13 << 10) + 1 };

struct srgb {
    float to_linear[256];
    uint8_t from_linear[SRGB_STEPS + 3]; /* A vector gather reads four bytes at a time. */
};

const struct srgb *srgb_tables(void);

static inline float4 srgb_pixel_to_linear(const struct srgb *srgb, const uint8_t *pixel)
{
    const float *linear = srgb->to_linear;
    return (float4){ linear[pixel[0]], linear[pixel[1]], linear[pixel[2]], 1 } * (float)pixel[3];
}

static inline uint8_t srgb_from_linear(const struct srgb *srgb, float light)
{
    light = light < SRGB_DARKEST ? SRGB_DARKEST : light > 1 ? 1 : light;
    uint32_t bits;
    memcpy(&bits, &light, sizeof bits);
    return srgb->from_linear[(bits >> SRGB_SHIFT) - SRGB_FIRST];
}

#endif
