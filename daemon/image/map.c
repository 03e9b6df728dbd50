#include "image/map.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "image/axis.h"
#include "image/bleed.h"

#define MIDDLE 127.5F /* Stands for 0 in a normal. */
/* A map of another resolution may have no texel whose middle a thin line of the sprite covers. */
#define LEAST_COVERAGE 0.01F

const uint8_t *map_neutral(bool is_normal)
{
    static const uint8_t flat[4] = { 128, 128, 255, 255 }, nothing[4] = { 0 };
    return is_normal ? flat : nothing;
}

void map_store_normal(uint8_t *texel, float x, float y, float z)
{
    float length = sqrtf(x * x + y * y + z * z);
    const float vector[] = { x, y, z };
    memcpy(texel, map_neutral(true), 4);
    for (int c = 0; length > 0 && c < 3; c++)
        texel[c] = (uint8_t)(vector[c] / length * MIDDLE + (MIDDLE + 0.5F));
}

static int inside(int position, int side, bool wraps)
{
    return wraps ? (position % side + side) % side : MIN(MAX(position, 0), side - 1);
}

/* Negative lobes are left out: divided by a faint edge's coverage, they would overshoot wildly. */
static float weight_of(const struct window *window, int tap)
{
    return MAX(window->weights[tap][0], 0);
}

struct sum {
    float4 values;
    float weight;
};

/* Adds a row of the map to the sums of its columns. */
static void add_row(const struct image *map, const struct map_spec *spec, int y, float share,
                    struct sum *sums)
{
    const struct image *source = spec->source;
    bool is_same_size = source->width == map->width && source->height == map->height;
    const uint8_t *covering =
        image_at(source, 0, (int)((2 * (int64_t)y + 1) * source->height / (2 * map->height)));
    const uint8_t *texel = image_at(map, 0, y);
    for (int x = 0; x < map->width; x++, texel += 4) {
        int64_t column = is_same_size ? x : (2 * (int64_t)x + 1) * source->width / (2 * map->width);
        float coverage = spec->made_as.data ? 1 : (float)covering[4 * column + 3];
        float weight = share * (is_same_size ? coverage : MAX(coverage, LEAST_COVERAGE));
        if (texel[3])
            sums[x].values += (float4){ texel[0], texel[1], texel[2], texel[3] } * weight;
        /* Where a map is transparent it gives no normal, but any other value is zero. */
        if (texel[3] || !spec->is_normal)
            sums[x].weight += weight;
    }
}

static void store(uint8_t *texel, struct sum sum, bool is_normal)
{
    if (sum.weight <= 0) {
        memset(texel, 0, 4);
        return;
    }
    float4 mean = sum.values / sum.weight;
    if (is_normal)
        map_store_normal(texel, mean[0] - MIDDLE, mean[1] - MIDDLE, mean[2] - MIDDLE);
    for (int c = 0; !is_normal && c < 4; c++)
        texel[c] = (uint8_t)(mean[c] + 0.5F);
}

static void scale(const struct image *map, const struct map_spec *spec, const struct image *made)
{
    const struct sprite_spec *made_as = &spec->made_as;
    struct axis across, down;
    axis_create(&across, made_as->filter, map->width, made_as->size.width);
    axis_create(&down, made_as->filter, map->height, made_as->size.height);
    struct sum *columns = xcalloc(map->width, sizeof *columns);
    for (int y = 0; y < made->height; y++) {
        memset(columns, 0, map->width * sizeof *columns);
        const struct window *window = &down.windows[spec->y + y];
        for (int tap = 0; tap < down.taps; tap++)
            if (weight_of(window, tap) > 0)
                add_row(map, spec, inside(window->first + tap, map->height, made_as->wrap),
                        weight_of(window, tap), columns);
        for (int x = 0; x < made->width; x++) {
            window = &across.windows[spec->x + x];
            struct sum sum = { .weight = 0 };
            for (int tap = 0; tap < across.taps; tap++) {
                struct sum column = columns[inside(window->first + tap, map->width, made_as->wrap)];
                sum.values += column.values * weight_of(window, tap);
                sum.weight += column.weight * weight_of(window, tap);
            }
            store(image_at(made, x, y), sum, spec->is_normal);
        }
    }
    free(columns);
    axis_free(&down);
    axis_free(&across);
}

static void copy(const struct image *map, const struct map_spec *spec, const struct image *made)
{
    for (int y = 0; y < made->height; y++) {
        uint8_t *texel = memcpy(image_at(made, 0, y), image_at(map, spec->x, spec->y + y),
                                (size_t)made->width * 4);
        for (int x = 0; x < made->width; x++, texel += 4)
            if (!texel[3])
                memset(texel, 0, 4);
    }
}

/* Bleeds the three channels from `first` on, by way of a scratch image whose alpha says what shows.
 */
static bool bleed_channels(const struct image *made, const struct map_spec *spec, int first,
                           const struct image *scratch, struct error *err)
{
    size_t count = (size_t)made->width * made->height;
    uint8_t *to = scratch->pixels;
    for (int y = 0; y < made->height; y++) {
        const uint8_t *texel = image_at(made, 0, y), *colour = image_at(spec->sprite, 0, y);
        for (int x = 0; x < made->width; x++, texel += 4, colour += 4, to += 4) {
            memcpy(to, texel + first, 3);
            to[3] = (colour[3] || spec->made_as.data) && (texel[3] || !spec->is_normal) ? 255 : 0;
        }
    }
    if (!bleed_copy(kernels_for_this_cpu(), scratch, scratch, spec->made_as.wrap,
                    spec->made_as.wrap, err))
        return false;
    for (size_t i = 0; i < count; i++)
        memcpy(made->pixels + 4 * i + first, scratch->pixels + 4 * i, 3);
    return true;
}

/* Opaque, so that a loader which premultiplies does not bend them. */
static void finish_normals(const struct image *made)
{
    for (int y = 0; y < made->height; y++) {
        uint8_t *texel = image_at(made, 0, y);
        for (int x = 0; x < made->width; x++, texel += 4) {
            if (!(texel[0] | texel[1] | texel[2]))
                memcpy(texel, map_neutral(true), 4);
            texel[3] = 255;
        }
    }
}

bool map_make(const struct image *map, const struct map_spec *spec, struct image *made,
              struct error *err)
{
    struct size size = { spec->sprite->width, spec->sprite->height };
    struct image scratch = { 0 };
    bool ok = image_create(made, size, err) && image_create(&scratch, size, err);
    if (ok && made->pixels) {
        bool is_scaled = !size_equal(spec->made_as.size, (struct size){ map->width, map->height });
        (is_scaled ? scale : copy)(map, spec, made);
        ok = bleed_channels(made, spec, 0, &scratch, err) &&
             (spec->is_normal || bleed_channels(made, spec, 1, &scratch, err));
        if (spec->is_normal)
            finish_normals(made);
    }
    image_free(&scratch);
    return ok;
}
