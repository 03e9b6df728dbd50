/* The palette is fitted to a histogram, which only foretells the error. So the result is measured,
 * and if it falls short there is another attempt, with stricter goals or less dither. */
#include "lossy/quantise.h"

#include <errno.h>
#include <stdlib.h>

#include "base/abandon.h"
#include "base/memory.h"
#include "codec/encode.h"
#include "lossy/fit.h"
#include "lossy/fringe.h"
#include "lossy/remap.h"

enum { MAX_RETRIES = 3, DEFLATE_LEVEL = 6 };

/* Entries for the colour under clear pixels: set aside beforehand, and taken if they are spare. */
enum { FRINGE_RESERVED = 12, FRINGE_MOST = 64 };

enum { NO_DITHER = 256 };

#define LEAST_GOAL 1e-6

struct quantiser {
    const struct original *original;
    struct slopes slopes;
    struct cells cells;
    struct fringe fringe;
    struct palette palette, fringe_palette;
    struct errors goals;
    int banding_step;
};

static bool can_be_exact(const struct cells *cells)
{
    return cells->are_exact && cells->count + cells->has_clear <= PALETTE_MAX;
}

/* Gives the errors to expect. */
static struct errors choose_colours(struct quantiser *quantiser)
{
    const struct cells *cells = &quantiser->cells;
    struct palette *palette = &quantiser->palette;
    palette->is_premultiplied = quantiser->original->is_premultiplied;
    palette->has_clear = cells->has_clear;
    struct errors errors = { 0 };
    if (can_be_exact(cells)) {
        palette_reset(palette);
        for (int i = 0; i < cells->count; i++)
            palette_set(palette, palette->count++, cells->items[i].colour);
        palette_link(palette);
    } else {
        fringe_choose(&quantiser->fringe, FRINGE_RESERVED, &quantiser->fringe_palette);
        int room = PALETTE_MAX - quantiser->fringe_palette.count;
        errors = fit_palette(cells, quantiser->goals, room, palette);
    }
    fringe_choose(&quantiser->fringe, MIN(PALETTE_MAX - palette->count, FRINGE_MOST),
                  &quantiser->fringe_palette);
    return errors;
}

/* Drops the colours that no pixel has, puts the rest in order of alpha, and looks each pixel up. */
static void finish(const struct quantiser *quantiser, struct quantised *quantised)
{
    const struct palette *fringe = &quantiser->fringe_palette, *palette = &quantiser->palette;
    uint8_t colours[PALETTE_MAX][4] = { 0 };
    for (int i = 0; i < fringe->count; i++)
        memcpy(colours[i], fringe->colours[i], 3);
    memcpy(colours + fringe->count, palette->colours, palette->count * sizeof *colours);

    const struct image *image = &quantised->image;
    size_t area = (size_t)image->width * image->height;
    uint8_t *indices = quantised->indices;
    bool is_used[PALETTE_MAX] = { 0 };
    for (size_t i = 0; i < area; i++)
        is_used[indices[i]] = true;

    uint8_t renumbered[PALETTE_MAX] = { 0 };
    quantised->colour_count = 0;
    for (int alpha = 0; alpha <= 255; alpha++) {
        for (int i = 0; i < PALETTE_MAX; i++) {
            if (is_used[i] && colours[i][3] == alpha) {
                renumbered[i] = quantised->colour_count++;
                memcpy(quantised->colours[renumbered[i]], colours[i], 4);
            }
        }
    }
    for (int y = 0, width = image->width; y < image->height; y++) {
        uint8_t *out = image_at(image, 0, y);
        for (int x = 0; x < width; x++, indices++, out += 4) {
            memcpy(out, colours[*indices], 4);
            *indices = renumbered[*indices];
        }
    }
}

static void apply(const struct quantiser *quantiser, struct pool *pool, struct quantised *quantised)
{
    struct remap remap = {
        .original = quantiser->original,
        .slopes = &quantiser->slopes,
        .fringe = &quantiser->fringe_palette,
        .palette = &quantiser->palette,
        .banding_step = quantiser->banding_step,
        .indices = quantised->indices,
    };
    remap_page(&remap, pool);
    finish(quantiser, quantised);
    quantised->closeness = closeness_of(quantiser->original, &quantised->image);
}

/* Lowers a goal by as much as the result was over. */
static void tighten(double *goal, double expected, double measured, double allowed)
{
    if (measured > allowed)
        *goal = MAX(MIN(*goal, expected) * 0.95 * allowed / measured, LEAST_GOAL);
}

static void make_attempts(struct quantiser *quantiser, double fidelity, struct pool *pool,
                          struct quantised *quantised)
{
    double page = MAX(4 * fidelity_mean_allowed(fidelity), LEAST_GOAL);
    double sprite = MAX(4 * fidelity_mean_allowed(MAX(fidelity - SPRITE_SHORTFALL, 0)), LEAST_GOAL);
    /* The margins are for what dither and fringes add. At 40 dB, slopes aim at steps of 4 levels,
     * and those of 5 are dithered. */
    struct errors *goals = &quantiser->goals;
    *goals =
        (struct errors){ .page = 0.95 * page, .worst_sprite = 0.8 * sprite, .slopes = page / 6 };
    quantiser->banding_step = MAX((int)sqrt(page), 3);

    struct errors expected = choose_colours(quantiser);
    apply(quantiser, pool, quantised);
    if (can_be_exact(&quantiser->cells) || expected.page > page || expected.worst_sprite > sprite)
        return;
    const struct closeness *closeness = &quantised->closeness;
    for (int retry = 1; retry <= MAX_RETRIES; retry++) {
        if (closeness_meets(closeness, fidelity) || work_is_abandoned())
            return;
        bool can_improve = errors_are_within(expected, *goals);
        if (can_improve) {
            tighten(&goals->page, expected.page, 4 * distortion_mean(closeness->page), page);
            tighten(&goals->worst_sprite, expected.worst_sprite,
                    4 * distortion_mean(closeness->worst_sprite), sprite);
            expected = choose_colours(quantiser);
        }
        if (!can_improve || retry > 1)
            quantiser->banding_step = retry < MAX_RETRIES ? 2 * quantiser->banding_step : NO_DITHER;
        apply(quantiser, pool, quantised);
    }
}

bool quantise(const struct original *original, double fidelity, struct pool *pool,
              struct quantised *quantised, struct error *err)
{
    struct size size = { original->image->width, original->image->height };
    *quantised = (struct quantised){ .indices = malloc(size_area(size)) };
    if (!quantised->indices)
        return error_set(err, ENOMEM, "cannot hold the indices of %dx%d pixels", size.width,
                         size.height);
    struct quantiser *quantiser = xcalloc(1, sizeof *quantiser);
    quantiser->original = original;
    bool ok = slopes_find(original, &quantiser->slopes, err) &&
              cells_count(original, &quantiser->slopes, &quantiser->cells, err) &&
              image_create(&quantised->image, size, err);
    if (ok) {
        if (quantiser->cells.has_clear)
            fringe_find(original, &quantiser->fringe);
        make_attempts(quantiser, fidelity, pool, quantised);
    } else {
        quantised_free(quantised);
    }
    fringe_free(&quantiser->fringe);
    cells_free(&quantiser->cells);
    slopes_free(&quantiser->slopes);
    free(quantiser);
    return ok;
}

void quantised_free(struct quantised *quantised)
{
    free(quantised->indices);
    image_free(&quantised->image);
    *quantised = (struct quantised){ 0 };
}

bool quantised_encode(const struct quantised *quantised, struct buffer *out, struct error *err)
{
    struct indexed_image image = {
        .size = { quantised->image.width, quantised->image.height },
        .indices = quantised->indices,
        .colour_count = quantised->colour_count,
        .colours = (const uint8_t *)quantised->colours,
    };
    return encode_png_indexed(&image, DEFLATE_LEVEL, out, err);
}
