/* For a page that needs more colours than a palette has. Pure; any thread. */
#ifndef LOSSY_MEND_H
#define LOSSY_MEND_H
#include "lossy/fidelity.h"

/* Replaces the worst pixels of `coarse` with those of `fine`, which meets the fidelity, until
 * `coarse` does too. Most pixels keep one of few colours, which lossless WebP packs well. */
void mend_worst_pixels(const struct original *original, double fidelity, const struct image *fine,
                       const struct image *coarse);

#endif
