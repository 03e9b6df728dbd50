/* A histogram of a page's visible colours, and which sprite uses which. Private to the quantiser.
 *
 * A cell holds one colour while there are few, and otherwise a small box of them. */
#ifndef LOSSY_CELLS_H
#define LOSSY_CELLS_H
#include "lossy/palette.h"
#include "lossy/slopes.h"

struct cell {
    uint32_t key;
    uint8_t colour[4];              /* Of its first pixel. */
    uint32_t pixels, sloped_pixels; /* The second are among the first. */
    size_t last_use;
    float4 origin;  /* The point of `colour`. */
    float4 offsets; /* The sum of its pixels' points, each less the origin. */
    float squares;  /* The sum of those offsets' squared lengths. */
};

struct use {
    uint32_t cell, pixels;
};

struct cells {
    struct cell *items;
    int count;
    bool are_exact; /* Each holds one colour. */
    bool has_clear; /* The page does. */

    /* Those of group g are from starts[g] up to starts[g + 1]. Each sprite is a group, less what
     * it shares with an earlier one, and the rest of the page is the last. */
    struct use *uses;
    size_t *starts;
    size_t group_count;
};

bool cells_count(const struct original *original, const struct slopes *slopes, struct cells *cells,
                 struct error *err);
void cells_free(struct cells *cells);

static inline float4 cell_mean(const struct cell *cell)
{
    return cell->origin + cell->offsets / (float)cell->pixels;
}

/* The mean squared distance of its pixels from a point. */
static inline float cell_error(const struct cell *cell, float4 point)
{
    float4 shift = point - cell->origin;
    float error = point_dot(shift, shift) +
                  (cell->squares - 2 * point_dot(shift, cell->offsets)) / (float)cell->pixels;
    return MAX(error, 0); /* Rounding may take it below. */
}

#endif
