/* A page in at most 256 colours. Pure; any thread. The result depends on no CPU and no pool.
 *
 * Clear pixels stay clear and opaque ones opaque. If the visible colours fit, with one entry left
 * for the clear pixels, each is kept exactly. Gradients are dithered where they would band. */
#ifndef LOSSY_QUANTISE_H
#define LOSSY_QUANTISE_H
#include "base/pool.h"
#include "lossy/fidelity.h"

struct quantised {
    uint8_t *indices; /* A byte a pixel, with no gap between rows. */
    int colour_count;
    uint8_t colours[256][4]; /* The opaque ones are last. */

    struct image image; /* The same pixels, looked up. */
    struct closeness closeness;
};

/* Uses few more colours than the fidelity needs. Where 256 are not enough it still succeeds, and
 * closeness_meets says so. The pool may be NULL. On failure there is nothing to free. */
bool quantise(const struct original *original, double fidelity, struct pool *pool,
              struct quantised *quantised, struct error *err);
void quantised_free(struct quantised *quantised);

/* Appends an indexed PNG. */
bool quantised_encode(const struct quantised *quantised, struct buffer *out, struct error *err);

#endif
