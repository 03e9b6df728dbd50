/* Whether a codec that works on blocks has mixed neighbouring sprites. Pure; any thread.
 *
 * Noise averages out along a sprite's side, and a neighbour's colour does not. So each side, and
 * the line of the gap that filtering samples with it, is cut into runs, whose means are compared.
 */
#ifndef LOSSY_LEAK_H
#define LOSSY_LEAK_H
#include "lossy/fidelity.h"

enum { LEAK_RUN = 32 }; /* In texels. */

/* The worst run's, as from distortion_mean. */
double leak_between_sprites(const struct original *original, const struct image *copy);

#endif
