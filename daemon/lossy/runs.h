/* Spends the error that a page has to spare on repeats, which a lossless codec packs for little.
 * Pure; any thread. */
#ifndef LOSSY_RUNS_H
#define LOSSY_RUNS_H
#include "lossy/fidelity.h"

/* `image` meets the fidelity, as *closeness says. Both are changed, and it still does. It gains no
 * colour, and its gradients and clear pixels stay as they are. */
bool lengthen_runs(const struct original *original, double fidelity, const struct image *image,
                   struct closeness *closeness, struct error *err);

#endif
