/* Chooses the fewest colours that should keep a page close enough. Private to the quantiser. */
#ifndef LOSSY_FIT_H
#define LOSSY_FIT_H
#include "lossy/cells.h"

/* Each is a mean squared error, summed over the channels. */
struct errors {
    double page, worst_sprite;
    double slopes; /* As a goal this is only a wish, since dither makes up for it. */
};

static inline bool errors_are_within(struct errors errors, struct errors goals)
{
    return errors.page <= goals.page && errors.worst_sprite <= goals.worst_sprite;
}

/* Meets the goals, which are above 0, or comes as near as `most` entries allow. Gives the errors to
 * expect without dither. The palette's flags are the caller's to set. */
struct errors fit_palette(const struct cells *cells, struct errors goals, int most,
                          struct palette *palette);

#endif
