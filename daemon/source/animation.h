/* An animated GIF, PNG or WebP as frames and an animation. Pure; any thread. */
#ifndef SOURCE_ANIMATION_H
#define SOURCE_ANIMATION_H
#include "source/source.h"

/* A kind's `render`. The frames are "#0", "#1", ..., and the first is also the source's own name.
 */
bool animation_render(const struct source_input *input, const struct order *orders, size_t count,
                      struct product *products, struct error *err);

#endif
