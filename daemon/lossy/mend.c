#include "lossy/mend.h"

#include <string.h>

/* The threshold starts at so many times what a pixel may have on average, and falls each round. */
enum { FIRST_THRESHOLD = 32, ROUNDS = 16 };

struct mending {
    const struct original *original;
    const struct image *fine, *coarse;
};

/* A pixel is replaced if that takes more than `threshold` off its error. */
static void mend_over(struct mending mending, struct rect area, double threshold)
{
    bool is_premultiplied = mending.original->is_premultiplied;
    for (int y = area.y; y < area.y + area.height; y++)
        for (int x = area.x; x < area.x + area.width; x++) {
            const uint8_t *wanted = image_at(mending.original->image, x, y);
            const uint8_t *fine = image_at(mending.fine, x, y);
            uint8_t *coarse = image_at(mending.coarse, x, y);
            double error = (double)pixel_distortion(wanted, coarse, is_premultiplied);
            if (error > threshold &&
                error - (double)pixel_distortion(wanted, fine, is_premultiplied) > threshold)
                memcpy(coarse, fine, 4);
        }
}

static void mend_area(struct mending mending, struct rect area, double fidelity)
{
    struct image wanted = image_view(mending.original->image, area);
    struct image coarse = image_view(mending.coarse, area);
    double allowed = fidelity_mean_allowed(fidelity);
    double threshold = FIRST_THRESHOLD * fidelity_sum_allowed(fidelity);
    for (int round = 1; round <= ROUNDS; round++) {
        if (distortion_mean(distortion_between(&wanted, &coarse,
                                               mending.original->is_premultiplied)) <= allowed)
            return;
        mend_over(mending, area, round < ROUNDS ? threshold : 0);
        threshold *= 0.7;
    }
}

void mend_worst_pixels(const struct original *original, double fidelity, const struct image *fine,
                       const struct image *coarse)
{
    struct mending mending = { original, fine, coarse };
    for (size_t i = 0; i < original->sprite_count; i++)
        mend_area(mending, original->sprites[i], MAX(fidelity - SPRITE_SHORTFALL, 0));
    mend_area(mending, (struct rect){ 0, 0, coarse->width, coarse->height }, fidelity);
}
