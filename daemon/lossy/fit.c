/* The palette grows in rounds. After each, sprites that lag weigh more, and so draw the next
 * entries. Slopes weigh more from the start, since more colours cost fewer bytes than dither. */
#include "lossy/fit.h"

#include <stdlib.h>

#include "base/memory.h"
#include "lossy/cluster.h"

enum { FIRST_COUNT = 8, MAX_ROUNDS = 24, MAX_REARRANGINGS = 16 };
enum { SLOPE_EMPHASIS = 4, MAX_EMPHASIS = 10000000 };

/* Fewer sloped pixels than this make no band that anyone would see. */
enum { LEAST_SLOPE = 256 };

struct fit {
    const struct cells *cells;
    struct errors goals;
    struct palette *palette;
    struct samples samples; /* One for each cell. */
    float *cell_errors;     /* Likewise. */
    float *emphases;        /* One for each group. */
    float slope_emphasis;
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
        sum += fit->cell_errors[cells->uses[i].cell] * (float)cells->uses[i].pixels;
        pixels += cells->uses[i].pixels;
    }
    return sum / MAX(pixels, 1);
}

/* A page that is better than it need be takes its sprites along, as far as its own goal. */
static double sprite_goal(const struct fit *fit, double page_error)
{
    return MAX(fit->goals.worst_sprite * MIN(page_error / fit->goals.page, 1), fit->goals.page);
}

/* Also gives more emphasis to the sprites that are far behind the page, and less to the others. */
static struct errors assess(const struct fit *fit)
{
    const struct cells *cells = fit->cells;
    double sum = 0, pixels = 0, sloped_sum = 0, sloped_pixels = 0;
    for (int i = 0; i < cells->count; i++) {
        const struct cell *cell = &cells->items[i];
        fit->cell_errors[i] = cell_error(cell, fit->palette->points[fit->samples.items[i].entry]);
        sum += (double)fit->cell_errors[i] * cell->pixels;
        pixels += cell->pixels;
        sloped_sum += (double)fit->cell_errors[i] * cell->sloped_pixels;
        sloped_pixels += cell->sloped_pixels;
    }
    struct errors errors = {
        .page = sum / MAX(pixels, 1),
        .slopes = sloped_pixels < LEAST_SLOPE ? 0 : sloped_sum / sloped_pixels,
    };
    double par = sprite_goal(fit, errors.page) * MAX(errors.page / fit->goals.page, 1);
    for (size_t group = 0; group + 1 < cells->group_count; group++) {
        double error = group_error(fit, group);
        double lag = error / par;
        double factor = lag > 1 ? MIN(lag * lag, 16) : MAX(lag, 0.95);
        fit->emphases[group] = (float)MIN(MAX(fit->emphases[group] * factor, 1), MAX_EMPHASIS);
        errors.worst_sprite = MAX(errors.worst_sprite, error);
    }
    return errors;
}

/* Above 1 if a goal is missed that is more than a wish. */
static double excess_of(const struct fit *fit, struct errors errors)
{
    return MAX(errors.page / fit->goals.page, errors.worst_sprite / sprite_goal(fit, errors.page));
}

static bool is_better(const struct fit *fit, struct errors a, struct errors b)
{
    bool a_meets = errors_are_within(a, fit->goals), b_meets = errors_are_within(b, fit->goals);
    return a_meets == b_meets ? excess_of(fit, a) < excess_of(fit, b) : a_meets;
}

/* Errs low: at best, as along a gradient, error falls with the square of the count. */
static int next_count(int count, double excess)
{
    double factor = excess < 2 ? excess : sqrt(2 * excess);
    return MAX((int)(count * MIN(factor, 3)), count + 1 + count / 32);
}

static struct errors grow(const struct fit *fit, int count, enum thrift thrift)
{
    cluster_grow(fit->palette, fit->samples, count, thrift);
    cluster_settle(fit->palette, fit->samples);
    return assess(fit);
}

static struct errors grow_until_close(const struct fit *fit, int most)
{
    weigh(fit);
    cluster_start(fit->palette, fit->samples);
    for (int round = 1, count = MIN(FIRST_COUNT, most);; round++) {
        struct errors errors = grow(fit, count, SAVE_BYTES);
        /* Emphasis does half the work for a sprite. */
        double excess = MAX(sqrt(excess_of(fit, errors)), errors.page / fit->goals.page);
        excess = MAX(excess, errors.slopes / fit->goals.slopes);
        if (count == most || excess <= 1)
            return errors;
        count = round < MAX_ROUNDS ? MIN(next_count(count, excess), most) : most;
        weigh(fit);
    }
}

/* With no entry to spare, some are moved to where they do more good. This is worth some time, since
 * a page that misses is several times the size. */
static struct errors rearrange(struct fit *fit, int most, struct errors errors)
{
    struct palette *best = xcalloc(1, sizeof *best);
    *best = *fit->palette;
    struct errors least = errors;
    for (int round = 1; round <= MAX_REARRANGINGS && excess_of(fit, least) > 1; round++) {
        if (errors.page > fit->goals.page)
            fit->slope_emphasis /= 4;
        weigh(fit);
        cluster_shrink(fit->palette, fit->samples, most - most / (round + 3));
        errors = grow(fit, most, SAVE_ENTRIES);
        if (is_better(fit, errors, least)) {
            least = errors;
            *best = *fit->palette;
        }
        if (errors.page / fit->goals.page > 1.05 + 1.5 / (round * round))
            break; /* Each round gains less than the last, so it will not get there. */
    }
    *fit->palette = *best;
    free(best);
    return least;
}

struct errors fit_palette(const struct cells *cells, struct errors goals, int most,
                          struct palette *palette)
{
    struct fit fit = {
        .cells = cells,
        .goals = goals,
        .palette = palette,
        .samples = { xcalloc(cells->count, sizeof(struct sample)), cells->count },
        .cell_errors = xcalloc(cells->count, sizeof(float)),
        .emphases = xcalloc(cells->group_count, sizeof(float)),
        .slope_emphasis = SLOPE_EMPHASIS,
    };
    for (int i = 0; i < cells->count; i++) {
        fit.samples.items[i].point = cell_mean(&cells->items[i]);
        fit.samples.items[i].is_opaque = cells->items[i].colour[3] == 255;
    }
    for (size_t group = 0; group < cells->group_count; group++)
        fit.emphases[group] = 1;
    struct errors errors = rearrange(&fit, most, grow_until_close(&fit, most));
    free(fit.samples.items);
    free(fit.cell_errors);
    free(fit.emphases);
    return errors;
}
