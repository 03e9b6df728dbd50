#include "lossy/fringe.h"

#include <stdlib.h>

#include "base/memory.h"

enum { GRID_BITS = 4, GRID_CELLS = 1 << 3 * GRID_BITS };

/* A pixel with less alpha than this is nearly as well served by a clear entry. */
enum { FAINT = 8 };

/* Half way to a neighbour, half of the colour is the pixel's own, at the mean of the two alphas. */
float fringe_exposure(const struct original *original, int x, int y)
{
    const struct image *image = original->image;
    const uint8_t *alpha = image_at(image, x, y) + 3;
    if (original->is_premultiplied)
        return *alpha ? 0 : FRINGE_UNSEEN / 12.0F;
    int left = x > 0 ? alpha[-4] : 0;
    int right = x + 1 < image->width ? alpha[4] : 0;
    int above = y > 0 ? *(alpha - image->stride) : 0;
    int below = y + 1 < image->height ? alpha[image->stride] : 0;
    int rise = MAX(MAX(left, right), MAX(above, below)) - *alpha;
    float share = (float)MAX(rise, 0) / (4 * 255);
    return share * share;
}

static void add_pixel(struct fringe *fringe, const uint8_t *colour, float exposure)
{
    float4 point = fringe_point(colour);
    if (exposure * squared_distance(point, (float4){ 0, 0, 0, 255 }) <= FRINGE_UNSEEN)
        return;
    int cell = 0;
    for (int channel = 0; channel < 3; channel++)
        cell = cell << GRID_BITS | colour[channel] >> (8 - GRID_BITS);
    struct sample *sample = &fringe->samples.items[cell];
    sample->weight += exposure;
    sample->point += (point - sample->point) * (exposure / sample->weight);
    fringe->exposures[cell] = MAX(fringe->exposures[cell], exposure);
}

void fringe_find(const struct original *original, struct fringe *fringe)
{
    *fringe = (struct fringe){
        .samples.items = xcalloc(GRID_CELLS, sizeof(struct sample)),
        .exposures = xcalloc(GRID_CELLS, sizeof(float)),
    };
    const struct image *image = original->image;
    for (int y = 0; y < image->height; y++) {
        const uint8_t *colour = image_at(image, 0, y);
        for (int x = 0; x < image->width; x++, colour += 4)
            if (colour[3] < FAINT && pixel_load(colour))
                add_pixel(fringe, colour, fringe_exposure(original, x, y));
    }
    struct samples *samples = &fringe->samples;
    for (int cell = 0; cell < GRID_CELLS; cell++) {
        struct sample sample = samples->items[cell];
        if (sample.weight == 0)
            continue;
        sample.weight = sqrtf(sample.weight); /* A short edge shows nearly as well as a long one. */
        fringe->exposures[samples->count] = fringe->exposures[cell];
        samples->items[samples->count++] = sample;
    }
}

void fringe_free(struct fringe *fringe)
{
    free(fringe->samples.items);
    free(fringe->exposures);
    *fringe = (struct fringe){ 0 };
}

static bool is_seen(const struct fringe *fringe, const struct palette *palette)
{
    for (int i = 0; i < fringe->samples.count; i++) {
        const struct sample *sample = &fringe->samples.items[i];
        float error = squared_distance(sample->point, palette->points[sample->entry]);
        if (error * fringe->exposures[i] > FRINGE_UNSEEN)
            return true;
    }
    return false;
}

void fringe_choose(const struct fringe *fringe, int most, struct palette *palette)
{
    palette->is_premultiplied = palette->has_clear = false;
    palette_reset(palette);
    if (most > 0)
        cluster_start(palette, fringe->samples);
    for (int count = 1; count < most && is_seen(fringe, palette);) {
        count = MIN(count + 1 + count / 4, most);
        cluster_grow(palette, fringe->samples, count, SAVE_ENTRIES);
    }
}
