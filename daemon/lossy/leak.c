#include "lossy/leak.h"

/* Where a side starts, the way that it runs, and the way out of the sprite. */
struct side {
    int x, y, length;
    bool runs_down;
    int outward;
};

/* `depth` is 0 for the sprite's own texels, and 1 for the gap's. */
static double leak_along(const struct original *original, const struct image *copy,
                         struct side side, int depth)
{
    int out_x = side.runs_down ? depth * side.outward : 0;
    int out_y = side.runs_down ? 0 : depth * side.outward;
    struct rect whole = { 0, 0, copy->width, copy->height };
    if (!rect_contains(whole, (struct rect){ side.x + out_x, side.y + out_y, 1, 1 }))
        return 0;
    uint64_t worst = 0;
    for (int start = 0; start < side.length; start += LEAK_RUN) {
        int64_t shifts[3] = { 0 };
        for (int i = start; i < MIN(start + LEAK_RUN, side.length); i++) {
            int x = side.x + (side.runs_down ? 0 : i), y = side.y + (side.runs_down ? i : 0);
            const uint8_t *was = image_at(original->image, x + out_x, y + out_y);
            const uint8_t *is = image_at(copy, x + out_x, y + out_y);
            int64_t weight = original->is_premultiplied ? 255 : image_at(original->image, x, y)[3];
            for (int channel = 0; channel < 3; channel++)
                shifts[channel] += (is[channel] - was[channel]) * weight;
        }
        uint64_t sum = shifts[0] * shifts[0] + shifts[1] * shifts[1] + shifts[2] * shifts[2];
        worst = MAX(worst, sum);
    }
    /* In a short run noise has not averaged out, so it counts for less. */
    uint64_t length = MIN(side.length, LEAK_RUN);
    return distortion_mean((struct distortion){ worst, length * LEAK_RUN });
}

double leak_between_sprites(const struct original *original, const struct image *copy)
{
    double worst = 0;
    for (size_t i = 0; i < original->sprite_count; i++) {
        struct rect sprite = original->sprites[i];
        if (rect_is_empty(sprite))
            continue;
        const struct side sides[] = {
            { sprite.x, sprite.y, sprite.width, false, -1 },
            { sprite.x, sprite.y + sprite.height - 1, sprite.width, false, 1 },
            { sprite.x, sprite.y, sprite.height, true, -1 },
            { sprite.x + sprite.width - 1, sprite.y, sprite.height, true, 1 },
        };
        for (int side = 0; side < 4; side++)
            for (int depth = 0; depth < 2; depth++) {
                double leak = leak_along(original, copy, sides[side], depth);
                worst = MAX(worst, leak);
            }
    }
    return worst;
}
