/* Near-lossless: channels with fewer levels, for a lossless codec to pack. Pure; any thread.
 * libwebp's own mode cannot keep the colour under clear pixels. */
#ifndef LOSSY_ROUNDING_H
#define LOSSY_ROUNDING_H
#include "lossy/fidelity.h"

enum { ROUNDING_COARSEST = 8 };

/* Fills `rounded`, which has the page's size, with colour in multiples of `step`, a power of two.
 * It is finer where bands would show, and coarser where alpha hides it. Alpha is kept. */
void round_colours(const struct original *original, int step, const struct image *rounded);

/* Gives `rounded` the image's alpha in multiples of `step`, which divides 255. */
void round_alpha(const struct image *image, int step, const struct image *rounded);

#endif
