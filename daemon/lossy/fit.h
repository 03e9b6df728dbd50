/* Chooses the fewest colours that should keep a page close enough. Private to the quantiser. */
#ifndef LOSSY_FIT_H
#define LOSSY_FIT_H
#include "lossy/cells.h"

/* Each is a mean squared error, summed over the channels. */
struct goals {
    double page, sprite;
    double slopes; /* A wish: what misses it is dithered. */
};

/* With at most `most` entries; the nearest that it can come if those are too few. The palette's
 * flags are the caller's to set. Gives the error that it expects of the page. */
double fit_palette(const struct cells *cells, struct goals goals, int most,
                   struct palette *palette);

#endif
