#include "source/aseprite/blend.h"

#include <assert.h>
#include <math.h>
#include <stdlib.h>
#include <sys/param.h>

static int screen(int below, int above)
{
    return below + above - blend_scale(below, above);
}

static int hard_light(int below, int above)
{
    return above < 128 ? blend_scale(below, 2 * above) : screen(below, 2 * above - 255);
}

static int soft_light(double below, double above)
{
    double lit = below <= 0.25 ? ((16 * below - 12) * below + 4) * below : sqrt(below);
    double change = (2 * above - 1) * (above <= 0.5 ? below * (1 - below) : lit - below);
    return (int)lround((below + change) * 255);
}

static int quotient(int part, int whole)
{
    if (part == 0)
        return 0;
    return part >= whole ? 255 : (part * 255 + whole / 2) / whole;
}

static int mix_channel(enum blend mode, int below, int above)
{
    switch (mode) {
    case BLEND_MULTIPLY:
        return blend_scale(below, above);
    case BLEND_SCREEN:
        return screen(below, above);
    case BLEND_OVERLAY:
        return hard_light(above, below);
    case BLEND_DARKEN:
        return MIN(below, above);
    case BLEND_LIGHTEN:
        return MAX(below, above);
    case BLEND_DODGE:
        return quotient(below, 255 - above);
    case BLEND_BURN:
        return 255 - quotient(255 - below, above);
    case BLEND_HARD_LIGHT:
        return hard_light(below, above);
    case BLEND_SOFT_LIGHT:
        return soft_light(below / 255.0, above / 255.0);
    case BLEND_DIFFERENCE:
        return abs(below - above);
    case BLEND_EXCLUSION:
        return below + above - 2 * blend_scale(below, above);
    case BLEND_ADD:
        return MIN(below + above, 255);
    case BLEND_SUBTRACT:
        return MAX(below - above, 0);
    case BLEND_DIVIDE:
        return quotient(below, above);
    case BLEND_NORMAL:
        break;
    case BLEND_HUE:
    case BLEND_SATURATION:
    case BLEND_COLOUR:
    case BLEND_LUMINOSITY:
    case BLEND_COUNT:
        assert(!"a mode that takes each channel alone");
    }
    return above;
}

/* These take red, green and blue from 0 to 1. */

static int weakest(const double *c)
{
    return c[0] < MIN(c[1], c[2]) ? 0 : c[1] < c[2] ? 1 : 2;
}

static int strongest(const double *c)
{
    return c[0] > MAX(c[1], c[2]) ? 0 : c[1] > c[2] ? 1 : 2;
}

static double luminosity(const double *c)
{
    return 0.3 * c[0] + 0.59 * c[1] + 0.11 * c[2];
}

static void take_saturation(double *c, const double *from)
{
    double wanted = from[strongest(from)] - from[weakest(from)];
    double low = c[weakest(c)], range = c[strongest(c)] - low;
    for (int i = 0; i < 3; i++)
        c[i] = range > 0 ? (c[i] - low) * wanted / range : 0;
}

static void set_luminosity(double *c, double wanted)
{
    double shift = wanted - luminosity(c);
    for (int i = 0; i < 3; i++)
        c[i] += shift;
    double grey = luminosity(c), low = c[weakest(c)], high = c[strongest(c)];
    for (int i = 0; i < 3; i++) {
        if (low < 0 && grey > low)
            c[i] = grey + (c[i] - grey) * grey / (grey - low);
        if (high > 1 && high > grey)
            c[i] = grey + (c[i] - grey) * (1 - grey) / (high - grey);
    }
}

static struct rgba mix(enum blend mode, struct rgba below, struct rgba above)
{
    if (!blend_mixes_channels(mode)) {
        for (int i = 0; i < 3; i++)
            above.rgb[i] = mix_channel(mode, below.rgb[i], above.rgb[i]);
        return above;
    }
    double under[3], over[3];
    for (int i = 0; i < 3; i++) {
        under[i] = below.rgb[i] / 255.0;
        over[i] = above.rgb[i] / 255.0;
    }
    double wanted = luminosity(mode == BLEND_LUMINOSITY ? over : under);
    double *hue = mode == BLEND_HUE || mode == BLEND_COLOUR ? over : under;
    if (mode == BLEND_HUE || mode == BLEND_SATURATION)
        take_saturation(hue, hue == over ? under : over);
    set_luminosity(hue, wanted);
    for (int i = 0; i < 3; i++)
        above.rgb[i] = (int)(255 * hue[i]);
    return above;
}

/* Neither is transparent. */
static struct rgba cover(struct rgba below, struct rgba above)
{
    below.alpha = screen(below.alpha, above.alpha);
    for (int i = 0; i < 3; i++)
        below.rgb[i] += (above.rgb[i] - below.rgb[i]) * above.alpha / below.alpha;
    return below;
}

static struct rgba move_towards(struct rgba from, struct rgba to, int share)
{
    for (int i = 0; i < 3; i++)
        from.rgb[i] += blend_scale(to.rgb[i] - from.rgb[i], share);
    return from;
}

/* A mode shows only as far as there is something below to blend with. */
static struct rgba cover_in_mode(enum blend mode, struct rgba below, struct rgba above)
{
    struct rgba blended = cover(below, mix(mode, below, above));
    struct rgba partly = move_towards(cover(below, above), blended, below.alpha);
    return move_towards(partly, blended, blend_scale(below.alpha, above.alpha));
}

void blend_row(struct rgba *below, const struct rgba *above, int count, enum blend mode,
               int opacity)
{
    for (int x = 0; x < count; x++) {
        struct rgba pixel = above[x];
        if (opacity < 255)
            pixel.alpha = blend_scale(pixel.alpha, opacity);
        if (pixel.alpha == 0)
            continue;
        if (below[x].alpha == 0 || (pixel.alpha == 255 && mode == BLEND_NORMAL))
            below[x] = pixel;
        else if (mode == BLEND_NORMAL)
            below[x] = cover(below[x], pixel);
        else
            below[x] = cover_in_mode(mode, below[x], pixel);
    }
}
