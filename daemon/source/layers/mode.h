/* How a layer's pixels combine with those below. Where editors give one name to different formulas,
 * each is a mode of its own; one with no editor's name is the W3C's, or common to all. */
#ifndef SOURCE_LAYERS_MODE_H
#define SOURCE_LAYERS_MODE_H

enum blend_mode {
    /* Numbered as in an Aseprite file. */
    MODE_NORMAL,
    MODE_MULTIPLY,
    MODE_SCREEN,
    MODE_OVERLAY,
    MODE_DARKEN,
    MODE_LIGHTEN,
    MODE_DODGE,
    MODE_BURN,
    MODE_HARD_LIGHT,
    MODE_SOFT_LIGHT,
    MODE_DIFFERENCE,
    MODE_EXCLUSION,
    MODE_HUE,
    MODE_SATURATION,
    MODE_COLOUR,
    MODE_LUMINOSITY,
    MODE_ADD, /* Linear dodge. */
    MODE_SUBTRACT,
    MODE_DIVIDE,

    MODE_SOFT_LIGHT_PHOTOSHOP, /* Krita's "soft_light" too. */
    MODE_LINEAR_BURN,
    MODE_VIVID_LIGHT,
    MODE_VIVID_LIGHT_PHOTOSHOP, /* Black and white stay so, whatever is below. */
    MODE_LINEAR_LIGHT,
    MODE_PIN_LIGHT,
    MODE_HARD_MIX_PHOTOSHOP,
    MODE_HARD_MIX_KRITA,
    MODE_THRESHOLD, /* Krita's "Hard Mix (Photoshop)", which breaks ties otherwise. */
    MODE_DARKER_COLOUR,
    MODE_LIGHTER_COLOUR,
    MODE_GRAIN_MERGE,
    MODE_GRAIN_EXTRACT,

    /* Porter and Duff's operators, which decide coverage and mix no colours. */
    MODE_BEHIND,
    MODE_ERASE,
    MODE_DESTINATION_IN,
    MODE_DESTINATION_ATOP,
    MODE_PLUS,
};

#endif
