#include "lossy/fidelity.h"

#include <assert.h>

#include "image/pixel.h"

enum { STRETCH = 8 }; /* Pixels. */

uint64_t pixel_distortion(const uint8_t *a, const uint8_t *b, bool is_premultiplied)
{
    int weight_a = is_premultiplied ? 255 : a[3], weight_b = is_premultiplied ? 255 : b[3];
    int64_t difference = 255 * (int64_t)(a[3] - b[3]);
    int64_t sum = difference * difference;
    for (int channel = 0; channel < 3; channel++) {
        difference = a[channel] * weight_a - b[channel] * weight_b;
        sum += difference * difference;
    }
    return (uint64_t)sum;
}

static void add_pixels(struct distortion *distortion, const uint8_t *p, const uint8_t *q, int count,
                       bool is_premultiplied)
{
    /* Premultiplied colour adds light even where alpha is 0. */
    uint32_t visible_bits = is_premultiplied ? UINT32_MAX : ALPHA_BITS;
    for (int i = 0; i < count; i++, p += 4, q += 4) {
        if (!((pixel_load(p) | pixel_load(q)) & visible_bits))
            continue;
        distortion->sum += pixel_distortion(p, q, is_premultiplied);
        distortion->pixels++;
    }
}

/* Most stretches are all opaque or all zero, and these loops become vector code. */
static void add_stretch(struct distortion *distortion, const uint8_t *p, const uint8_t *q,
                        bool is_premultiplied)
{
    uint32_t in_all = UINT32_MAX, in_any = 0;
    for (size_t i = 0; i < STRETCH; i++) {
        in_all &= pixel_load(p + 4 * i) & pixel_load(q + 4 * i);
        in_any |= pixel_load(p + 4 * i) | pixel_load(q + 4 * i);
    }
    if ((in_all & ALPHA_BITS) == ALPHA_BITS) {
        int sum = 0;
        for (int i = 0; i < 4 * STRETCH; i++)
            sum += (p[i] - q[i]) * (p[i] - q[i]);
        distortion->sum += (uint64_t)sum * 255 * 255;
        distortion->pixels += STRETCH;
    } else if (in_any) {
        add_pixels(distortion, p, q, STRETCH, is_premultiplied);
    }
}

struct distortion distortion_between(const struct image *a, const struct image *b,
                                     bool is_premultiplied)
{
    assert(a->width == b->width && a->height == b->height);
    struct distortion distortion = { 0 };
    for (int y = 0; y < a->height; y++) {
        int x = 0;
        for (; x + STRETCH <= a->width; x += STRETCH)
            add_stretch(&distortion, image_at(a, x, y), image_at(b, x, y), is_premultiplied);
        add_pixels(&distortion, image_at(a, x, y), image_at(b, x, y), a->width - x,
                   is_premultiplied);
    }
    return distortion;
}

double distortion_mean(struct distortion distortion)
{
    return distortion.sum ? (double)distortion.sum / (4.0 * 255 * 255 * (double)distortion.pixels)
                          : 0;
}

double distortion_psnr(struct distortion distortion)
{
    return distortion.sum ? 10 * log10(255 * 255 / distortion_mean(distortion)) : INFINITY;
}

double fidelity_mean_allowed(double fidelity)
{
    if (fidelity == FIDELITY_LOSSLESS)
        return 0;
    assert(fidelity >= 0 && fidelity < 1000);
    double mean = 255 * 255, factor = 0.99770006382255331; /* A hundredth of a dB. */
    for (int hundredths = (int)ceil(fidelity * 100 - 1e-6); hundredths; hundredths /= 2) {
        if (hundredths % 2)
            mean *= factor;
        factor *= factor;
    }
    return mean;
}

static bool keeps_coverage(const struct image *original, const struct image *copy,
                           bool is_premultiplied)
{
    for (int y = 0; y < original->height; y++) {
        const uint8_t *p = image_at(original, 0, y), *q = image_at(copy, 0, y);
        for (int x = 0; x < original->width; x++, p += 4, q += 4)
            if ((p[3] != q[3] && (p[3] == 0 || p[3] == 255)) ||
                (is_premultiplied && !pixel_load(p) && pixel_load(q)))
                return false;
    }
    return true;
}

struct closeness closeness_of(const struct original *original, const struct image *copy)
{
    struct closeness closeness = {
        .page = distortion_between(original->image, copy, original->is_premultiplied),
        .keeps_coverage = keeps_coverage(original->image, copy, original->is_premultiplied),
    };
    for (size_t i = 0; i < original->sprite_count; i++) {
        struct image a = image_view(original->image, original->sprites[i]);
        struct image b = image_view(copy, original->sprites[i]);
        struct distortion sprite = distortion_between(&a, &b, original->is_premultiplied);
        if (distortion_mean(sprite) > distortion_mean(closeness.worst_sprite)) {
            closeness.worst_sprite = sprite;
            closeness.worst_index = i;
        }
    }
    return closeness;
}

double closeness_excess(const struct closeness *closeness, double fidelity)
{
    assert(fidelity != FIDELITY_LOSSLESS);
    double page = distortion_mean(closeness->page) / fidelity_mean_allowed(fidelity);
    double sprite = distortion_mean(closeness->worst_sprite) /
                    fidelity_mean_allowed(MAX(fidelity - SPRITE_SHORTFALL, 0));
    return MAX(page, sprite);
}

bool closeness_meets(const struct closeness *closeness, double fidelity)
{
    return closeness->keeps_coverage &&
           (fidelity == FIDELITY_LOSSLESS ? !closeness->page.sum
                                          : closeness_excess(closeness, fidelity) <= 1);
}
