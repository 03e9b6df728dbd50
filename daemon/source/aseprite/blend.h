/* Aseprite's blend modes, rounded as the editor rounds, so that a frame equals its export. */
#ifndef SOURCE_ASEPRITE_BLEND_H
#define SOURCE_ASEPRITE_BLEND_H
#include <stdbool.h>
#include <stdint.h>

/* Numbered as in the file. */
enum blend {
    BLEND_NORMAL,
    BLEND_MULTIPLY,
    BLEND_SCREEN,
    BLEND_OVERLAY,
    BLEND_DARKEN,
    BLEND_LIGHTEN,
    BLEND_DODGE,
    BLEND_BURN,
    BLEND_HARD_LIGHT,
    BLEND_SOFT_LIGHT,
    BLEND_DIFFERENCE,
    BLEND_EXCLUSION,
    BLEND_HUE,
    BLEND_SATURATION,
    BLEND_COLOUR,
    BLEND_LUMINOSITY,
    BLEND_ADD,
    BLEND_SUBTRACT,
    BLEND_DIVIDE,
    BLEND_COUNT
};

struct rgba {
    uint8_t rgb[3], alpha;
};

static inline bool blend_mixes_channels(enum blend mode)
{
    return mode >= BLEND_HUE && mode <= BLEND_LUMINOSITY;
}

/* number * share / 255, rounded. The number may be negative. */
static inline int blend_scale(int number, int share)
{
    int product = number * share + 128;
    return (product + (product >> 8)) >> 8;
}

void blend_row(struct rgba *below, const struct rgba *above, int count, enum blend mode,
               int opacity);

#endif
