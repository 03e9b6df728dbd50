#include "source/layers/blend.h"

#include <assert.h>
#include <sys/param.h>

#include "source/layers/mix.h"

/* A difference of this much in 255 is within what editors' own rounding gives. */
enum { UNSEEN = 3 };

static int coverage_of(struct rgba pixel, const struct blending *how)
{
    return blend_scale(blend_scale(pixel.alpha, how->opacity), how->fill);
}

static struct rgba move_towards(struct rgba from, struct rgba to, int share)
{
    for (int i = 0; i < 3; i++)
        from.rgb[i] += blend_scale(to.rgb[i] - from.rgb[i], share);
    return from;
}

/* The weights are areas, of a pixel of 255 by 255. */
static struct rgba weigh(struct rgba a, unsigned of_a, struct rgba b, unsigned of_b, struct rgba c,
                         unsigned of_c)
{
    unsigned total = of_a + of_b + of_c;
    struct rgba sum = { .alpha = MIN((total + 127) / 255, 255) };
    unsigned whole = MIN(total, 255 * 255);
    for (int i = 0; sum.alpha && i < 3; i++) {
        unsigned light = a.rgb[i] * of_a + b.rgb[i] * of_b + c.rgb[i] * of_c;
        sum.rgb[i] = MIN((light + whole / 2) / whole, 255);
    }
    return sum;
}

static struct rgba weigh_two(struct rgba a, unsigned of_a, struct rgba b, unsigned of_b)
{
    return weigh(a, of_a, b, of_b, b, 0);
}

/* Neither is transparent. */
static struct rgba aseprite_cover(struct rgba below, struct rgba above)
{
    below.alpha = mix_screen(below.alpha, above.alpha);
    for (int i = 0; i < 3; i++)
        below.rgb[i] += (above.rgb[i] - below.rgb[i]) * above.alpha / below.alpha;
    return below;
}

/* A mode shows only as far as there is something below to blend with. */
static struct rgba aseprite_blend(const struct blending *how, struct rgba below, struct rgba above)
{
    if (how->mode == MODE_NORMAL)
        return aseprite_cover(below, above);
    struct rgba blended = aseprite_cover(below, mix_colours(how, below, above));
    struct rgba partly = move_towards(aseprite_cover(below, above), blended, below.alpha);
    return move_towards(partly, blended, blend_scale(below.alpha, above.alpha));
}

static void cover_row(struct rgba *below, const struct rgba *above, int count,
                      const struct blending *how)
{
    int opacity = blend_scale(how->opacity, how->fill);
    bool is_normal = how->mode == MODE_NORMAL, takes_fill = mix_takes_fill(how->mode);
    for (int x = 0; x < count; x++) {
        struct rgba pixel = above[x], under = below[x];
        if (pixel.alpha == 0)
            continue;
        if (opacity < 255 && (pixel.alpha = blend_scale(pixel.alpha, opacity)) == 0)
            continue;
        if (how->keeps_alpha && under.alpha == 0)
            continue;
        if (!how->keeps_alpha && (under.alpha == 0 || (pixel.alpha == 255 && is_normal))) {
            below[x] = pixel;
            continue;
        }
        if (how->rounds_as_aseprite) {
            below[x] = aseprite_blend(how, under, pixel);
            continue;
        }
        int share = takes_fill ? blend_scale(above[x].alpha, how->opacity) : pixel.alpha;
        struct rgba mixed = is_normal ? pixel : mix_colours(how, under, pixel);
        below[x] = how->keeps_alpha || under.alpha == 255
                       ? move_towards(under, mixed, share)
                       : weigh(under, under.alpha * (255 - share), mixed, under.alpha * share,
                               pixel, pixel.alpha * (255 - under.alpha));
    }
}

static struct rgba operate(enum blend_mode mode, struct rgba below, struct rgba above)
{
    unsigned under = below.alpha, over = above.alpha;
    if (mode == MODE_BEHIND)
        return weigh_two(below, under * 255, above, over * (255 - under));
    if (mode == MODE_ERASE)
        return weigh_two(below, under * (255 - over), above, 0);
    if (mode == MODE_DESTINATION_IN)
        return weigh_two(below, under * over, above, 0);
    if (mode == MODE_DESTINATION_ATOP)
        return weigh_two(below, under * over, above, over * (255 - under));
    assert(mode == MODE_PLUS);
    return weigh_two(below, under * 255, above, over * 255);
}

void blend_row(struct rgba *below, const struct rgba *above, int count, const struct blending *how)
{
    if (how->mode < MODE_BEHIND) {
        cover_row(below, above, count, how);
        return;
    }
    for (int x = 0; x < count; x++) {
        struct rgba pixel = above[x];
        pixel.alpha = coverage_of(pixel, how);
        pixel = operate(how->mode, below[x], pixel);
        if (how->keeps_alpha && pixel.alpha)
            pixel.alpha = below[x].alpha;
        if (!how->keeps_alpha || pixel.alpha)
            below[x] = pixel;
    }
}

bool blend_sees_through(const struct rgba *below, const struct rgba *above, int count,
                        const struct blending *how)
{
    for (int x = 0; x < count; x++) {
        int coverage = coverage_of(above[x], how);
        int effect = mode_is_unbounded(how->mode) ? 255 - coverage
                     : how->mode == MODE_ERASE    ? coverage
                                                  : blend_scale(coverage, 255 - below[x].alpha);
        if (effect > UNSEEN)
            return true;
    }
    return false;
}

void blend_cut_row(const struct rgba *below, struct rgba *above, int count,
                   const struct blending *how)
{
    assert(how->mode < MODE_BEHIND);
    int fill = mix_takes_fill(how->mode) ? 255 : how->fill;
    for (int x = 0; x < count; x++) {
        int share = blend_scale(blend_scale(above[x].alpha, how->opacity), fill);
        above[x] = mix_colours(how, below[x], above[x]);
        above[x].alpha = blend_scale(share, below[x].alpha);
    }
}

void blend_fade_row(struct rgba *from, const struct rgba *to, const uint8_t *shares, int count)
{
    for (int x = 0; x < count; x++)
        from[x] =
            weigh_two(from[x], from[x].alpha * (255U - shares[x]), to[x], to[x].alpha * shares[x]);
}
