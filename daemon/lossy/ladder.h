/* Finds how coarse a lossy codec may be, in few trials. Private to lossy/. */
#ifndef LOSSY_LADDER_H
#define LOSSY_LADDER_H
#include "lossy/trial.h"

/* Tries AVIF and lossy WebP, if their bits are in `containers`. Replaces *best if a smaller file
 * meets the fidelity. */
bool climb_ladders(unsigned containers, const struct original *original, double fidelity,
                   struct trial *best, struct error *err);

#endif
