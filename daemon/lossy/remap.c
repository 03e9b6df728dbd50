/* The dither is ordered, between two entries. No error travels, so none can reach another sprite or
 * a clear pixel, and deflate finds the pattern again where it would find nothing in noise. */
#include "lossy/remap.h"

#include <stdlib.h>

#include "base/memory.h"
#include "lossy/fringe.h"

enum { BAND_ROWS = 128, MEMO_BITS = 13, PARTNERS_TRIED = 12 };

static const uint8_t bayer[4][4] = {
    { 0, 8, 2, 10 }, { 12, 4, 14, 6 }, { 3, 11, 1, 9 }, { 15, 7, 13, 5 }
};

/* Two entries that together come nearer to a colour than either. */
struct mix {
    uint8_t low, high;
    uint8_t share; /* Of the higher entry, in sixteenths. */
    uint8_t step;  /* Between them, in the channel where it is greatest. */
};

/* What has been worked out for a visible colour. */
struct memo {
    uint32_t pixel;
    uint8_t nearest;
    bool has_mix;
    struct mix mix;
};

struct band {
    const struct remap *remap;
    int guesses[2]; /* The last entry found for a pixel that is not opaque, and for one that is. */
    struct memo memos[1 << MEMO_BITS];
};

static struct mix find_mix(const struct palette *palette, const uint8_t *colour, int nearest)
{
    float4 error = point_of(colour, palette->is_premultiplied) - palette->points[nearest];
    int partner = nearest;
    float share = 0, most = 0;
    for (int i = 0; i < MIN(PARTNERS_TRIED, palette->count - 1); i++) {
        int entry = palette->neighbours[nearest][i].entry;
        float4 step = palette->points[entry] - palette->points[nearest];
        float towards = point_dot(error, step);
        if (towards <= 0 || (colour[3] == 255 && !palette_is_opaque(palette, entry)))
            continue;
        /* What is gained in the mean, less a part of the grain that it costs. */
        float length = point_dot(step, step);
        float part = towards / length;
        float gain = part * towards - part * (1 - part) * length / 8;
        if (gain > most) {
            most = gain;
            partner = entry;
            share = part;
        }
    }
    float step = 0;
    for (int channel = 0; channel < 4; channel++)
        step =
            MAX(step, fabsf(palette->points[partner][channel] - palette->points[nearest][channel]));
    /* Coarser patterns compress better, and do for a small step. */
    int grain = step < 12 ? 4 : 2;
    int sixteenths = grain * byte_of(share * 16 / (float)grain);
    return nearest < partner ? (struct mix){ nearest, partner, sixteenths, byte_of(step) }
                             : (struct mix){ partner, nearest, 16 - sixteenths, byte_of(step) };
}

static inline struct memo *recall(struct band *band, const uint8_t *colour)
{
    uint32_t pixel = pixel_load(colour);
    struct memo *memo =
        &band->memos[(uint32_t)little_endian(colour, 4) * 0x9e3779b1U >> (32 - MEMO_BITS)];
    bool is_opaque = colour[3] == 255;
    if (memo->pixel != pixel) {
        const struct palette *palette = band->remap->palette;
        float4 point = point_of(colour, palette->is_premultiplied);
        int nearest = palette_nearest(palette, point, is_opaque, band->guesses[is_opaque]);
        *memo = (struct memo){ .pixel = pixel, .nearest = nearest };
    }
    band->guesses[is_opaque] = memo->nearest;
    return memo;
}

static float fringe_error(const uint8_t *colour, const uint8_t *other, float exposure)
{
    return exposure * squared_distance(fringe_point(colour), fringe_point(other));
}

/* For a pixel that is not opaque: its index, which is that of `entry` unless that makes a fringe.
 */
static int index_at_edge(const struct remap *remap, int x, int y, int entry)
{
    const struct palette *palette = remap->palette, *fringe = remap->fringe;
    const uint8_t *colour = image_at(remap->original->image, x, y);
    float exposure = fringe_exposure(remap->original, x, y);
    float least = fringe_error(colour, palette->colours[entry], exposure);
    int best = fringe->count + entry;
    if (least <= FRINGE_UNSEEN)
        return best;

    /* Error that fidelity counts weighs more, since it shows however the sprite is drawn. */
    enum { PLAIN_WEIGHT = 4 };
    float4 point = colour[3] ? point_of(colour, false) : (float4){ 0 };
    least += PLAIN_WEIGHT * squared_distance(point, palette->points[entry]);
    float to_clear = PLAIN_WEIGHT * point_dot(point, point);
    for (int i = 0; i < fringe->count && to_clear < least; i++) {
        float cost = to_clear + fringe_error(colour, fringe->colours[i], exposure);
        if (cost < least) {
            least = cost;
            best = i;
        }
    }
    for (int i = 0; colour[3] && i < MIN(PARTNERS_TRIED, palette->count - 1); i++) {
        int other = palette->neighbours[entry][i].entry;
        float cost = PLAIN_WEIGHT * squared_distance(point, palette->points[other]) +
                     fringe_error(colour, palette->colours[other], exposure);
        if (cost < least) {
            least = cost;
            best = fringe->count + other;
        }
    }
    return best;
}

static void remap_row(struct band *band, int y)
{
    const struct remap *remap = band->remap;
    const struct image *image = remap->original->image;
    const uint8_t *colour = image_at(image, 0, y);
    const uint8_t *steps = slopes_at(remap->slopes, y);
    uint8_t *out = remap->indices + (size_t)y * image->width;
    int first = remap->fringe->count, width = image->width;
    struct memo *memo = &band->memos[0];
    for (int x = 0; x < width; x++, colour += 4) {
        if (!colour[3]) {
            out[x] = pixel_load(colour) ? index_at_edge(remap, x, y, 0) : first;
            continue;
        }
        if (memo->pixel != pixel_load(colour))
            memo = recall(band, colour);
        int entry = memo->nearest, wide_step = steps[x / SLOPE_BLOCK];
        if (wide_step) {
            if (!memo->has_mix)
                memo->mix = find_mix(remap->palette, colour, entry);
            memo->has_mix = true;
            if (memo->mix.step >= MAX(wide_step, remap->banding_step))
                entry = bayer[y % 4][x % 4] < memo->mix.share ? memo->mix.high : memo->mix.low;
        }
        out[x] = colour[3] < 128 && !wide_step ? index_at_edge(remap, x, y, entry) : first + entry;
    }
}

static void remap_band(void *context, size_t index)
{
    struct band *band = xcalloc(1, sizeof *band);
    const struct remap *remap = band->remap = context;
    for (int entry = 0; entry < remap->palette->count; entry++)
        if (palette_is_opaque(remap->palette, entry))
            band->guesses[true] = entry;
    int top = (int)index * BAND_ROWS;
    for (int y = top; y < MIN(top + BAND_ROWS, remap->original->image->height); y++)
        remap_row(band, y);
    free(band);
}

void remap_page(const struct remap *remap, struct pool *pool)
{
    struct remap shared = *remap;
    pool_share(pool, howmany(remap->original->image->height, BAND_ROWS), remap_band, &shared);
}
