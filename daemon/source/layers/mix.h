/* The colour that a blend mode makes of two opaque ones. */
#ifndef SOURCE_LAYERS_MIX_H
#define SOURCE_LAYERS_MIX_H
#include "source/layers/blending.h"

/* Whether Photoshop's fill weakens the mode's colour, and not its coverage. */
bool mix_takes_fill(enum blend_mode mode);

/* The result has the alpha of `above`. */
struct rgba mix_colours(const struct blending *how, struct rgba below, struct rgba above);

static inline int mix_screen(int below, int above)
{
    return below + above - blend_scale(below, above);
}

#endif
