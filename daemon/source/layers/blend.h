/* Puts one row of pixels on another, in whole numbers, so that every machine gives the same. */
#ifndef SOURCE_LAYERS_BLEND_H
#define SOURCE_LAYERS_BLEND_H
#include "source/layers/blending.h"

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
