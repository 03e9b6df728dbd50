#include "source/krita/modes.h"

#include <string.h>

#include "base/memory.h"

static const struct {
    const char *name;
    enum blend_mode mode;
} modes[] = {
    { "normal", MODE_NORMAL },
    { "multiply", MODE_MULTIPLY },
    { "screen", MODE_SCREEN },
    { "overlay", MODE_OVERLAY },
    { "darken", MODE_DARKEN },
    { "lighten", MODE_LIGHTEN },
    { "dodge", MODE_DODGE },
    { "burn", MODE_BURN },
    { "hard_light", MODE_HARD_LIGHT },
    { "soft_light_svg", MODE_SOFT_LIGHT },
    { "soft_light", MODE_SOFT_LIGHT_PHOTOSHOP },
    { "diff", MODE_DIFFERENCE },
    { "exclusion", MODE_EXCLUSION },
    { "hue", MODE_HUE },
    { "saturation", MODE_SATURATION },
    { "color", MODE_COLOUR },
    { "luminize", MODE_LUMINOSITY },
    { "add", MODE_ADD },
    { "linear_dodge", MODE_ADD },
    { "subtract", MODE_SUBTRACT },
    { "divide", MODE_DIVIDE },
    { "linear_burn", MODE_LINEAR_BURN },
    { "vivid_light", MODE_VIVID_LIGHT },
    { "linear light", MODE_LINEAR_LIGHT },
    { "pin_light", MODE_PIN_LIGHT },
    { "hard mix", MODE_HARD_MIX_KRITA },
    { "hard_mix_photoshop", MODE_THRESHOLD },
    { "darker color", MODE_DARKER_COLOUR },
    { "lighter color", MODE_LIGHTER_COLOUR },
    { "grain_merge", MODE_GRAIN_MERGE },
    { "grain_extract", MODE_GRAIN_EXTRACT },
    { "behind", MODE_BEHIND },
    { "erase", MODE_ERASE },
    { "destination-in", MODE_DESTINATION_IN },
    { "destination-atop", MODE_DESTINATION_ATOP },
};

void krita_set_mode(struct layer *layer, const char *name)
{
    for (size_t i = 0; i < ARRAY_LEN(modes); i++) {
        if (strcmp(name, modes[i].name) == 0) {
            layer->mode = modes[i].mode;
            return;
        }
    }
    layer_refuse(
        layer, "has the blending mode \"%.64s\", which atlasd does not draw; merge it down", name);
}
