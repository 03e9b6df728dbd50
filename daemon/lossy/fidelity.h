/* How close a lossy page is to its original. Pure; any thread.
 *
 * PSNR is taken over premultiplied R, G, B and A, at the pixels where either side is visible. */
#ifndef LOSSY_FIDELITY_H
#define LOSSY_FIDELITY_H
#include <math.h>

#include "image/image.h"

/* A fidelity is a least PSNR in dB, to a hundredth, or this. */
#define FIDELITY_LOSSLESS INFINITY

/* The most dB by which a sprite may fall short of its page's fidelity. */
enum { SPRITE_SHORTFALL = 6 };

/* A page as it is to be kept. */
struct original {
    const struct image *image;
    const struct rect *sprites; /* Inside the image. There may be none. */
    size_t sprite_count;
    bool is_premultiplied;
};

struct distortion {
    uint64_t sum; /* Of squared differences, each in 255ths of a level. */
    uint64_t pixels;
};

struct closeness {
    struct distortion page, worst_sprite;
    size_t worst_index;
    bool keeps_coverage; /* Every clear pixel is still clear, and every opaque one opaque. */
};

/* What one pixel adds to the sum. */
uint64_t pixel_distortion(const uint8_t *a, const uint8_t *b, bool is_premultiplied);

/* Of two images of one size. */
struct distortion distortion_between(const struct image *a, const struct image *b,
                                     bool is_premultiplied);
double distortion_psnr(struct distortion distortion); /* INFINITY if there is none. Only to show. */

/* In squared levels, for each channel of each pixel. Unlike PSNR, these are the same on every
 * platform, so they may decide what is written. */
double distortion_mean(struct distortion distortion);
double fidelity_mean_allowed(double fidelity);

/* What a pixel may add to a sum, on average. */
static inline double fidelity_sum_allowed(double fidelity)
{
    return 4 * 255 * 255 * fidelity_mean_allowed(fidelity);
}

struct closeness closeness_of(const struct original *original, const struct image *copy);

/* How far the page or a sprite is over its limit, as a ratio of mean squares. Not for lossless. */
double closeness_excess(const struct closeness *closeness, double fidelity);

/* The page has the fidelity, no sprite is past its shortfall, and coverage is kept. */
bool closeness_meets(const struct closeness *closeness, double fidelity);

#endif
