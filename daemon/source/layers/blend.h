/* Puts one row of pixels on another, in whole numbers, so that every machine gives the same. */
#ifndef SOURCE_LAYERS_BLEND_H
#define SOURCE_LAYERS_BLEND_H
#include <stdbool.h>
#include <stdint.h>

#include "source/layers/mode.h"

/* With straight alpha. */
struct rgba {
    uint8_t rgb[3], alpha;
};

struct blending {
    enum blend_mode mode;
    int opacity, fill; /* To 255. */
    bool keeps_alpha;  /* Of what is below. */
    bool rounds_as_aseprite;
};

static inline bool mode_mixes_channels(enum blend_mode mode)
{
    return mode >= MODE_HUE && mode <= MODE_LUMINOSITY;
}

/* It changes what is below even where the layer is transparent. */
static inline bool mode_is_unbounded(enum blend_mode mode)
{
    return mode == MODE_DESTINATION_IN || mode == MODE_DESTINATION_ATOP;
}

/* number * share / 255, rounded. The number may be negative. */
static inline int blend_scale(int number, int share)
{
    int product = number * share + 128;
    return (product + (product >> 8)) >> 8;
}

void blend_row(struct rgba *below, const struct rgba *above, int count, const struct blending *how);

/* Whether the result would visibly depend on something further down, which `below` lacks. */
bool blend_sees_through(const struct rgba *below, const struct rgba *above, int count,
                        const struct blending *how);

/* Turns `above` into what it adds to `below`, within the shape of that, as plain pixels. */
void blend_cut_row(const struct rgba *below, struct rgba *above, int count,
                   const struct blending *how);

/* Moves each pixel towards its counterpart by its share of 255. */
void blend_fade_row(struct rgba *from, const struct rgba *to, const uint8_t *shares, int count);

#endif
