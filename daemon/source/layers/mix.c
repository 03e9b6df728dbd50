#include "source/layers/mix.h"

#include <assert.h>
#include <math.h>
#include <stdlib.h>
#include <sys/param.h>

static int clamp(int value)
{
    return MIN(MAX(value, 0), 255);
}

static int hard_light(int below, int above)
{
    return above < 128 ? blend_scale(below, 2 * above) : mix_screen(below, 2 * above - 255);
}

/* The W3C's lightens dark colours less than Photoshop's. */
static int soft_light(double below, double above, bool is_w3c)
{
    double lit = is_w3c && below <= 0.25 ? ((16 * below - 12) * below + 4) * below : sqrt(below);
    double change = (2 * above - 1) * (above <= 0.5 ? below * (1 - below) : lit - below);
    return (int)lround((below + change) * 255);
}

static int quotient(int part, int whole)
{
    if (part == 0)
        return 0;
    return part >= whole ? 255 : (part * 255 + whole / 2) / whole;
}

static int dodge(int below, int above)
{
    return quotient(below, 255 - above);
}

static int burn(int below, int above)
{
    return 255 - quotient(255 - below, above);
}

static int vivid_light(int below, int above)
{
    return above < 128 ? burn(below, 2 * above) : dodge(below, 2 * above - 255);
}

/* Less fill turns the threshold into a slope. */
static int hard_mix(int below, int above, int fill)
{
    if (fill == 255)
        return below + above > 255 || (below + above == 255 && below > 127) ? 255 : 0;
    return quotient(MAX(below - blend_scale(255 - above, fill), 0), 255 - fill);
}

static int mix_channel(const struct blending *how, int below, int above)
{
    switch (how->mode) {
    case MODE_NORMAL:
        break;
    case MODE_MULTIPLY:
        return blend_scale(below, above);
    case MODE_SCREEN:
        return mix_screen(below, above);
    case MODE_OVERLAY:
        return hard_light(above, below);
    case MODE_DARKEN:
        return MIN(below, above);
    case MODE_LIGHTEN:
        return MAX(below, above);
    case MODE_DODGE:
        return dodge(below, above);
    case MODE_BURN:
        return burn(below, above);
    case MODE_HARD_LIGHT:
        return hard_light(below, above);
    case MODE_SOFT_LIGHT:
    case MODE_SOFT_LIGHT_PHOTOSHOP:
        return soft_light(below / 255.0, above / 255.0, how->mode == MODE_SOFT_LIGHT);
    case MODE_DIFFERENCE:
        return abs(below - above);
    case MODE_EXCLUSION:
        return below + above - 2 * blend_scale(below, above);
    case MODE_ADD:
        return clamp(below + above);
    case MODE_SUBTRACT:
        return clamp(below - above);
    case MODE_DIVIDE:
        return quotient(below, above);
    case MODE_LINEAR_BURN:
        return clamp(below + above - 255);
    case MODE_VIVID_LIGHT:
        return vivid_light(below, above);
    case MODE_VIVID_LIGHT_PHOTOSHOP:
        return above == 0 || above == 255 ? above : vivid_light(below, above);
    case MODE_LINEAR_LIGHT:
        return clamp(below + 2 * above - 255);
    case MODE_PIN_LIGHT:
        return MAX(2 * above - 255, MIN(below, 2 * above));
    case MODE_HARD_MIX_PHOTOSHOP:
        return hard_mix(below, above, how->fill);
    case MODE_THRESHOLD:
        return below + above > 255 ? 255 : 0;
    case MODE_HARD_MIX_KRITA:
        return below > 127 ? dodge(below, above) : burn(below, above);
    case MODE_GRAIN_MERGE:
        return clamp(below + above - 127);
    case MODE_GRAIN_EXTRACT:
        return clamp(below - above + 127);
    case MODE_HUE:
    case MODE_SATURATION:
    case MODE_COLOUR:
    case MODE_LUMINOSITY:
    case MODE_DARKER_COLOUR:
    case MODE_LIGHTER_COLOUR:
    case MODE_BEHIND:
    case MODE_ERASE:
    case MODE_DESTINATION_IN:
    case MODE_DESTINATION_ATOP:
    case MODE_PLUS:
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

static struct rgba mix_whole(const struct blending *how, struct rgba below, struct rgba above)
{
    enum blend_mode mode = how->mode;
    double under[3], over[3];
    for (int i = 0; i < 3; i++) {
        under[i] = below.rgb[i] / 255.0;
        over[i] = above.rgb[i] / 255.0;
    }
    if (mode == MODE_DARKER_COLOUR || mode == MODE_LIGHTER_COLOUR) {
        below.alpha = above.alpha;
        return (luminosity(over) < luminosity(under)) == (mode == MODE_DARKER_COLOUR) ? above
                                                                                      : below;
    }
    double wanted = luminosity(mode == MODE_LUMINOSITY ? over : under);
    double *hue = mode == MODE_HUE || mode == MODE_COLOUR ? over : under;
    if (mode == MODE_HUE || mode == MODE_SATURATION)
        take_saturation(hue, hue == over ? under : over);
    set_luminosity(hue, wanted);
    for (int i = 0; i < 3; i++)
        above.rgb[i] = (int)(255 * hue[i] + (how->rounds_as_aseprite ? 0 : 0.5));
    return above;
}

/* The value that changes nothing, towards which less fill moves a layer's; or -1. */
static int neutral_value(enum blend_mode mode)
{
    if (mode == MODE_DODGE || mode == MODE_ADD || mode == MODE_DIFFERENCE)
        return 0;
    if (mode == MODE_BURN || mode == MODE_LINEAR_BURN)
        return 255;
    return mode == MODE_VIVID_LIGHT_PHOTOSHOP || mode == MODE_LINEAR_LIGHT ? 128 : -1;
}

bool mix_takes_fill(enum blend_mode mode)
{
    return neutral_value(mode) >= 0 || mode == MODE_HARD_MIX_PHOTOSHOP;
}

struct rgba mix_colours(const struct blending *how, struct rgba below, struct rgba above)
{
    if (mode_mixes_channels(how->mode) || how->mode == MODE_DARKER_COLOUR ||
        how->mode == MODE_LIGHTER_COLOUR)
        return mix_whole(how, below, above);
    int neutral = how->fill < 255 ? neutral_value(how->mode) : -1;
    for (int i = 0; i < 3; i++) {
        int value = above.rgb[i];
        if (neutral >= 0)
            value = neutral + blend_scale(value - neutral, how->fill);
        above.rgb[i] = mix_channel(how, below.rgb[i], value);
    }
    return above;
}
