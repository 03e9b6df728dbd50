/* Single pixels, as the inner loops hold them. */
#ifndef IMAGE_PIXEL_H
#define IMAGE_PIXEL_H
#include <stdint.h>
#include <string.h>

typedef uint8_t byte16 __attribute__((vector_size(16), aligned(1), may_alias));

/* One pixel while it is filtered. Colour is linear light times alpha; alpha runs to 255. */
typedef float float4 __attribute__((vector_size(16), aligned(4)));

#if __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__
#define ALPHA_BITS UINT32_C(0xff000000)
#else
#define ALPHA_BITS UINT32_C(0x000000ff)
#endif

static inline uint32_t pixel_load(const uint8_t *at)
{
    uint32_t pixel;
    memcpy(&pixel, at, sizeof pixel);
    return pixel;
}

static inline void pixel_store(uint8_t *at, uint32_t pixel)
{
    memcpy(at, &pixel, sizeof pixel);
}

/* Rounded half up, and cut to a byte's range. */
static inline uint8_t byte_of(float value)
{
    value += 0.5F;
    return value < 0 ? 0 : value > 255 ? 255 : (uint8_t)value;
}

#endif
