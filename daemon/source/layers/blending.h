/* How one pixel is put on another, and the arithmetic that all modes share. */
#ifndef SOURCE_LAYERS_BLENDING_H
#define SOURCE_LAYERS_BLENDING_H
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

#endif
