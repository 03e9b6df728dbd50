/* Up to 256 colours, and the nearest of them to any other. Private to the quantiser.
 *
 * A point is a colour as fidelity.h measures it: premultiplied R, G, B and A, each up to 255. */
#ifndef LOSSY_PALETTE_H
#define LOSSY_PALETTE_H
#include <stdbool.h>

#include "image/pixel.h"

enum { PALETTE_MAX = 256 };

struct neighbour {
    uint8_t entry;
    uint8_t distance; /* Rounded down, and cut to a byte's range. */
};

struct palette {
    bool is_premultiplied; /* The colours are, and so are the pixels that are looked up. */
    bool has_clear;        /* Entry 0 is then all zero, and stays so. */
    int count;
    uint8_t colours[PALETTE_MAX][4];
    float4 points[PALETTE_MAX];
    /* For each entry, the others, nearest first. */
    struct neighbour neighbours[PALETTE_MAX][PALETTE_MAX];
};

static inline float4 point_of(const uint8_t *colour, bool is_premultiplied)
{
    float4 point = { colour[0], colour[1], colour[2], colour[3] };
    float opacity = is_premultiplied ? 1 : point[3] / 255;
    return point * (float4){ opacity, opacity, opacity, 1 };
}

static inline float point_dot(float4 a, float4 b)
{
    float4 products = a * b;
    return (products[0] + products[2]) + (products[1] + products[3]);
}

static inline float squared_distance(float4 a, float4 b)
{
    return point_dot(a - b, a - b);
}

static inline bool palette_is_opaque(const struct palette *palette, int entry)
{
    return palette->colours[entry][3] == 255;
}

void palette_reset(struct palette *palette); /* Leaves only the clear entry, if it has one. */
void palette_set(struct palette *palette, int entry, const uint8_t *colour);
void palette_set_near(struct palette *palette, int entry, float4 point); /* Never to a clear one. */

/* After any change, and before a search. */
void palette_link(struct palette *palette);

/* Faster the nearer `guess` is. With `must_be_opaque`, the guess has to be so too. */
int palette_nearest(const struct palette *palette, float4 point, bool must_be_opaque, int guess);

#endif
