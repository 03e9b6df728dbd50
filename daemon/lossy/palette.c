/* Orchard's search: the triangle inequality says how far down an entry's neighbours to look. */
#include "lossy/palette.h"

#include <assert.h>
#include <math.h>
#include <sys/param.h>

void palette_reset(struct palette *palette)
{
    palette->count = palette->has_clear;
    palette_set(palette, 0, (const uint8_t[4]){ 0 });
}

void palette_set(struct palette *palette, int entry, const uint8_t *colour)
{
    assert(entry < PALETTE_MAX);
    memcpy(palette->colours[entry], colour, 4);
    palette->points[entry] = point_of(colour, palette->is_premultiplied);
}

void palette_set_near(struct palette *palette, int entry, float4 point)
{
    uint8_t colour[4] = { [3] = MAX(byte_of(point[3]), 1) };
    float scale = palette->is_premultiplied ? 1 : 255.0F / (float)colour[3];
    for (int channel = 0; channel < 3; channel++)
        colour[channel] = byte_of(point[channel] * scale);
    palette_set(palette, entry, colour);
}

void palette_link(struct palette *palette)
{
    int count = palette->count;
    for (int from = 0; from < count; from++) {
        uint8_t distances[PALETTE_MAX];
        uint16_t starts[UINT8_MAX + 2] = { 0 };
        for (int to = 0; to < count; to++) {
            int distance = (int)sqrtf(squared_distance(palette->points[from], palette->points[to]));
            distances[to] = MIN(distance, UINT8_MAX);
            starts[distances[to] + 1] += to != from;
        }
        for (int distance = 0; distance < UINT8_MAX; distance++)
            starts[distance + 1] += starts[distance];
        for (int to = 0; to < count; to++)
            if (to != from)
                palette->neighbours[from][starts[distances[to]]++] =
                    (struct neighbour){ to, distances[to] };
    }
}

int palette_nearest(const struct palette *palette, float4 point, bool must_be_opaque, int guess)
{
    int best = guess;
    float least = squared_distance(point, palette->points[best]);
    int reach = (int)sqrtf(4 * least);
    const struct neighbour *next = palette->neighbours[best];
    for (int i = 0; i < palette->count - 1 && next[i].distance <= reach; i++) {
        int entry = next[i].entry;
        float distance = squared_distance(point, palette->points[entry]);
        if (distance < least && (!must_be_opaque || palette_is_opaque(palette, entry))) {
            best = entry;
            least = distance;
            reach = (int)sqrtf(4 * least);
            next = palette->neighbours[best];
            i = -1;
        }
    }
    return best;
}
