/* Colour for the transparent pixels that a GPU's filter mixes into edges. Private to image/. */
#ifndef IMAGE_BLEED_H
#define IMAGE_BLEED_H
#include "image/kernels.h"

/* Small, so that a change to a sprite stays where it was made. */
enum { BLEED_RADIUS = 2 };

/* Copies `from` to `to`, which has its size and may be the same image. A pixel of alpha 0 gets the
 * colour of a near visible one if there is one within the radius, and is otherwise zero. */
bool bleed_copy(const struct kernels *kernels, const struct image *from, const struct image *to,
                bool wrap_across, bool wrap_down, struct error *err);

#endif
