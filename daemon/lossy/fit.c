/* The palette grows in rounds. After each, sprites that lag weigh more, and so draw the next
 * entries. Slopes weigh more from the start, since more colours cost fewer bytes than dither. */
#include "lossy/fit.h"

#include <stdlib.h>

#include "base/memory.h"
#include "lossy/cluster.h"

enum { FIRST_COUNT = 8, MAX_ROUNDS = 24, MAX_RESTARTS = 3, LAST_SETTLINGS = 3 };

/* Fewer sloped pixels than this make no band that anyone would see. */
enum { LEAST_SLOPE = 256 };

struct fit {
    const struct cells *cells;
    struct goals goals;
    struct palette *palette;
    struct samples samples; /* One for each cell. */
    float *errors;          /* Likewise. */
    float *emphases;        /* One for each group. */
    float slope_emphasis;
};

/* Each error over its goal. */
struct excess {
    double page, sprite, slopes;
};

static void weigh(const struct fit *fit)
{
    const struct cells *cells = fit->cells;
    for (int i = 0; i < cells->count; i++)
        fit->samples.items[i].weight = fit->slope_emphasis * (float)cells->items[i].sloped_pixels;
    for (size_t group = 0; group < cells->group_count; group++)
        for (size_t i = cells->starts[group]; i < cells->starts[group + 1]; i++)
            fit->samples.items[cells->uses[i].cell].weight +=
                fit->emphases[group] * (float)cells->uses[i].pixels;
}

static double group_error(const struct fit *fit, size_t group)
{
    const struct cells *cells = fit->cells;
    double sum = 0, pixels = 0;
    for (size_t i = cells->starts[group]; i < cells->starts[group + 1]; i++) {
        sum += fit->errors[cells->uses[i].cell] * (float)cells->uses[i].pixels;
        pixels += cells->uses[i].pixels;
    }
    return sum / MAX(pixels, 1);
}

/* Also gives more emphasis to the sprites that are far behind the page. */
static struct excess assess(const struct fit *fit)
{
    const struct cells *cells = fit->cells;
    double sum = 0, pixels = 0, sloped_sum = 0, sloped_pixels = 0;
    for (int i = 0; i < cells->count; i++) {
        const struct cell *cell = &cells->items[i];
        fit->errors[i] = cell_error(cell, fit->palette->points[fit->samples.items[i].entry]);
        sum += (double)fit->errors[i] * cell->pixels;
        pixels += cell->pixels;
        sloped_sum += (double)fit->errors[i] * cell->sloped_pixels;
        sloped_pixels += cell->sloped_pixels;
    }
    struct excess excess = {
        .page = sum / MAX(pixels, 1) / fit->goals.page,
        .slopes = sloped_pixels < LEAST_SLOPE ? 0 : sloped_sum / sloped_pixels / fit->goals.slopes,
    };
    /* A page that is better than it need be takes its sprites along, as far as its own goal. */
    double limit = MAX(fit->goals.sprite * MIN(excess.page, 1), fit->goals.page);
    for (size_t group = 0; group + 1 < cells->group_count; group++) {
        double error = group_error(fit, group);
        double lag = error / (0.8 * limit * MAX(excess.page, 1));
        excess.sprite = MAX(excess.sprite, error / limit);
        if (lag > 1)
            fit->emphases[group] = (float)MIN(fit->emphases[group] * MIN(lag * lag, 16), 1e7);
    }
    return excess;
}

/* Errs low. Error falls with the square of the count along a gradient, and more slowly elsewhere.
 */
static int next_count(int count, struct excess excess)
{
    double factor = MAX(MAX(excess.page, excess.slopes), sqrt(excess.sprite));
    factor = factor < 2 ? factor : sqrt(2 * factor);
    return MAX((int)(count * MIN(factor, 3)), count + 1 + count / 32);
}

static struct excess grow(struct fit *fit, int count, int settlings)
{
    weigh(fit);
    cluster_grow(fit->palette, fit->samples, count);
    for (int i = 0; i < settlings; i++)
        cluster_settle(fit->palette, fit->samples);
    return assess(fit);
}

static struct excess run_rounds(struct fit *fit, int most)
{
    weigh(fit);
    cluster_start(fit->palette, fit->samples);
    struct excess excess;
    int count = MIN(FIRST_COUNT, most);
    for (int round = 1;; round++) {
        excess = grow(fit, count, count == most ? LAST_SETTLINGS : 1);
        if (count == most || (excess.page <= 1 && excess.sprite <= 1 && excess.slopes <= 1))
            break;
        count = round < MAX_ROUNDS ? MIN(next_count(count, excess), most) : most;
    }
    /* With no entry to spare, they are dealt out anew, unless the page is past helping. */
    for (int i = 0; i < MAX_RESTARTS && excess.page < 1.5; i++) {
        if (excess.page <= 1 ? excess.sprite <= 1 : fit->slope_emphasis == 0)
            break;
        if (excess.page > 1)
            fit->slope_emphasis = 0;
        weigh(fit);
        cluster_start(fit->palette, fit->samples);
        grow(fit, most * 7 / 8, 1);
        excess = grow(fit, most, LAST_SETTLINGS);
    }
    return excess;
}

double fit_palette(const struct cells *cells, struct goals goals, int most, struct palette *palette)
{
    struct fit fit = {
        .cells = cells,
        .goals = goals,
        .palette = palette,
        .samples = { xcalloc(cells->count, sizeof(struct sample)), cells->count },
        .errors = xcalloc(cells->count, sizeof(float)),
        .emphases = xcalloc(cells->group_count, sizeof(float)),
        .slope_emphasis = 4,
    };
    for (int i = 0; i < cells->count; i++) {
        fit.samples.items[i].point = cell_mean(&cells->items[i]);
        fit.samples.items[i].is_opaque = cells->items[i].colour[3] == 255;
    }
    for (size_t group = 0; group < cells->group_count; group++)
        fit.emphases[group] = 1;
    struct excess excess = run_rounds(&fit, most);
    free(fit.samples.items);
    free(fit.errors);
    free(fit.emphases);
    return excess.page * goals.page;
}
