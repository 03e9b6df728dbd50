/* The loops for CPUs with vectors, which are compiled once for each kind. Rows too short for a
 * vector, and rare cases, go to the portable ones.
 *
 * The including file defines LANES, the 32-bit lanes in a vector, and LANES_TARGET as the
 * attributes of its functions. Such CPUs are little-endian. */
#ifndef IMAGE_KERNELS_VECTOR_H
#define IMAGE_KERNELS_VECTOR_H
#include "image/kernels.h"
#include "image/srgb.h"

#define LANES_INLINE inline __attribute__((always_inline)) LANES_TARGET
#define UNROLLED _Pragma("GCC unroll 8")

typedef int32_t ints __attribute__((vector_size(4 * LANES)));
typedef uint32_t uints __attribute__((vector_size(4 * LANES)));
typedef int8_t octets __attribute__((vector_size(4 * LANES)));
typedef float floats __attribute__((vector_size(4 * LANES)));
typedef int16_t channels __attribute__((vector_size(16))); /* The bytes of one pixel. */
typedef ints stored_ints __attribute__((aligned(1), may_alias));
typedef floats stored_floats __attribute__((aligned(4), may_alias));

enum { VECTOR_BYTES = 4 * LANES, FLOAT_PIXELS = LANES / 4, PAIR_VECTORS = 2 / FLOAT_PIXELS };

struct planes {
    floats red, green, blue, alpha;
};

/* C's vectors have no operators for these, so the including file supplies them. `where` is the
 * result of a comparison. */
static LANES_INLINE bool share_no_bit(ints a, ints b);
static LANES_INLINE bool holds_everywhere(octets where);
static LANES_INLINE unsigned lane_bits(ints where); /* The first lane's is the lowest. */
static LANES_INLINE ints pick_bytes(octets where, ints yes, ints no);

static LANES_INLINE channels load_channels(const uint8_t *at, size_t step); /* Reads 4 or 8. */
static LANES_INLINE uint64_t narrow(channels pixel);
static LANES_INLINE ints repeat_pixel(channels pixel); /* Its first four bytes, in every lane. */
static LANES_INLINE channels lesser(channels a, channels b);
static LANES_INLINE channels greater(channels a, channels b);
static LANES_INLINE channels pick(channels where, channels yes, channels no);

static LANES_INLINE floats at_least(floats values, float limit);
static LANES_INLINE floats at_most(floats values, float limit);
static LANES_INLINE floats repeat_float4(float4 pixel);
static LANES_INLINE floats repeat_weight(const float4 *weight);
static LANES_INLINE float4 add_pair(const floats *pair);
/* LANES pixels, in whichever order is cheapest. The second puts what is made of them right. */
static LANES_INLINE struct planes load_planes(const float4 *in);
static LANES_INLINE ints in_pixel_order(ints pixels);
static LANES_INLINE uints look_up(const uint8_t *table, uints indices); /* May read 3 bytes on. */

static LANES_INLINE ints load(const uint8_t *at)
{
    return *(const stored_ints *)at;
}

static LANES_INLINE void store(uint8_t *at, ints pixels)
{
    *(stored_ints *)at = pixels;
}

static LANES_INLINE ints all(uint32_t value)
{
    return (ints){ 0 } + (int32_t)value;
}

static LANES_INLINE floats load_floats(const float4 *at)
{
    return *(const stored_floats *)at;
}

static LANES_INLINE void store_floats(float4 *at, floats pixels)
{
    *(stored_floats *)at = pixels;
}

/* The pixel last made, and the one above it. */
struct neighbours {
    channels left, corner;
};

static LANES_INLINE void unfilter_pixel(enum png_filter filter, struct neighbours *last,
                                        uint8_t *out, const uint8_t *in, const uint8_t *above,
                                        size_t step)
{
    channels up = load_channels(above, step);
    channels guess = last->left;
    if (filter == PNG_PAETH) {
        channels threshold = 3 * last->corner - up - last->left;
        channels low = lesser(last->left, up), high = greater(last->left, up);
        guess = pick(threshold > low, pick(high > threshold, last->corner, low), high);
    } else if (filter == PNG_AVERAGE) {
        guess = (last->left + up) >> 1;
    }
    /* Added as bytes, so that the sum wraps. */
    *last = (struct neighbours){ (channels)((byte16)guess + (byte16)load_channels(in, step)), up };
    uint64_t pixel = narrow(last->left);
    memcpy(out, &pixel, step);
}

/* Each pixel waits for the one before it, which is slow. But art is mostly margins and flat areas,
 * where nothing is added to the guess, and there the guesses of a whole vector are known at once.
 */
static LANES_INLINE bool unfilter_plain_run(enum png_filter filter, struct neighbours *last,
                                            uint8_t *out, const uint8_t *in, const uint8_t *above)
{
    ints added = load(in);
    if (!share_no_bit(added, added))
        return false;
    ints up = load(above), left = repeat_pixel(last->left), corner = repeat_pixel(last->corner);
    ints run = left;
    if (filter == PNG_AVERAGE && !holds_everywhere((octets)left == (octets)up))
        return false;
    if (filter == PNG_PAETH) {
        /* A channel that equals the row above goes on doing so; under a flat one it stays flat. */
        octets follows = (octets)left == (octets)corner;
        if (!holds_everywhere(follows | ((octets)up == (octets)corner)))
            return false;
        run = pick_bytes(follows, up, left);
    }
    store(out, run);
    *last = (struct neighbours){ load_channels(out + VECTOR_BYTES - 4, 4),
                                 load_channels(above + VECTOR_BYTES - 4, 4) };
    return true;
}

static LANES_INLINE void unfilter_pixels(enum png_filter filter, uint8_t *out, const uint8_t *in,
                                         const uint8_t *above, size_t size, size_t step)
{
    struct neighbours last = { 0 };
    size_t i = 0;
    for (; step == 4 && i + VECTOR_BYTES <= size; i += VECTOR_BYTES) {
        if (unfilter_plain_run(filter, &last, out + i, in + i, above + i))
            continue;
        UNROLLED
        for (size_t k = 0; k < VECTOR_BYTES; k += 4)
            unfilter_pixel(filter, &last, out + i + k, in + i + k, above + i + k, 4);
    }
    for (; i < size; i += step)
        unfilter_pixel(filter, &last, out + i, in + i, above + i, step);
}

static LANES_INLINE void unfilter_colour(enum png_filter filter, uint8_t *out, const uint8_t *in,
                                         const uint8_t *above, size_t size, size_t step)
{
    if (filter == PNG_PAETH)
        unfilter_pixels(PNG_PAETH, out, in, above, size, step);
    else if (filter == PNG_AVERAGE)
        unfilter_pixels(PNG_AVERAGE, out, in, above, size, step);
    else
        unfilter_pixels(PNG_SUB, out, in, above, size, step);
}

static LANES_TARGET void unfilter(enum png_filter filter, uint8_t *out, const uint8_t *in,
                                  const uint8_t *above, size_t size, size_t step)
{
    if (filter == PNG_NONE || filter == PNG_UP || step < 3)
        kernels_portable.unfilter(filter, out, in, above, size, step);
    else if (step == 8)
        unfilter_colour(filter, out, in, above, size, 8);
    else if (step == 6)
        unfilter_colour(filter, out, in, above, size, 6);
    else if (step == 4)
        unfilter_colour(filter, out, in, above, size, 4);
    else
        unfilter_colour(filter, out, in, above, size, 3);
}

static LANES_INLINE unsigned visible_bits(const uint8_t *at, ints mask)
{
    return lane_bits((load(at) & mask) == 0) ^ ((1U << LANES) - 1);
}

static LANES_TARGET struct span find_visible(const uint8_t *row, int count, uint32_t mask)
{
    if (count < LANES)
        return kernels_portable.find_visible(row, count, mask);
    ints masks = all(mask);
    int left = 0;
    while (left < count - LANES && share_no_bit(load(row + 4 * left), masks))
        left += LANES;
    left = MIN(left, count - LANES);
    unsigned first = visible_bits(row + 4 * left, masks);
    if (!first)
        return (struct span){ 0 };

    int right = count - LANES;
    while (right > left && share_no_bit(load(row + 4 * right), masks))
        right -= LANES;
    right = MAX(right, left);
    unsigned last = visible_bits(row + 4 * right, masks);
    return (struct span){ left + __builtin_ctz(first), right + 32 - __builtin_clz(last) };
}

static LANES_INLINE unsigned copy_eight(uint8_t *out, const uint8_t *in)
{
    unsigned bits = 0;
    UNROLLED
    for (int x = 0; x < 8; x += LANES) {
        ints pixels = load(in + 4 * x);
        ints shows = (ints)((uints)pixels >> 24) > 0;
        store(out + 4 * x, pixels & shows);
        bits |= lane_bits(shows) << x;
    }
    return bits;
}

static LANES_TARGET void copy_visible(uint8_t *out, const uint8_t *in, int count, uint64_t *visible)
{
    if (count < 8) {
        kernels_portable.copy_visible(out, in, count, visible);
        return;
    }
    uint8_t *bits = (uint8_t *)visible;
    for (int i = 0; i < count / 8; i++)
        bits[i] = copy_eight(out + 32 * i, in + 32 * i);
    if (count % 8)
        bits[count / 8] =
            copy_eight(out + 4 * (count - 8), in + 4 * (count - 8)) >> (8 - count % 8);
}

static LANES_INLINE void vector_to_linear(const struct srgb *srgb, float4 *out, const uint8_t *in)
{
    if (holds_everywhere((octets)(load(in) == all(pixel_load(in))))) {
        floats flat = repeat_float4(srgb_pixel_to_linear(srgb, in));
        UNROLLED
        for (int i = 0; i < LANES; i += FLOAT_PIXELS)
            store_floats(out + i, flat);
        return;
    }
    UNROLLED
    for (int i = 0; i < LANES; i++)
        out[i] = srgb_pixel_to_linear(srgb, in + 4 * i);
}

static LANES_TARGET void to_linear(float4 *out, const uint8_t *in, int count)
{
    if (count < LANES) {
        kernels_portable.to_linear(out, in, count);
        return;
    }
    const struct srgb *srgb = srgb_tables();
    for (int next = 0; next < count; next += LANES) {
        int x = MIN(next, count - LANES);
        vector_to_linear(srgb, out + x, in + 4 * x);
    }
}

static LANES_INLINE uints plane_from_linear(const struct srgb *srgb, floats light)
{
    light = at_most(at_least(light, SRGB_DARKEST), 1);
    return look_up(srgb->from_linear, ((uints)light >> SRGB_SHIFT) - SRGB_FIRST);
}

static LANES_INLINE ints vector_from_linear(const struct srgb *srgb, const float4 *in)
{
    struct planes light = load_planes(in);
    floats inverse = 1 / at_least(light.alpha, 0.25F);
    ints alpha = __builtin_convertvector(at_most(light.alpha + 0.5F, 255), ints);
    uints pixels = plane_from_linear(srgb, light.red * inverse) |
                   plane_from_linear(srgb, light.green * inverse) << 8 |
                   plane_from_linear(srgb, light.blue * inverse) << 16 | (uints)alpha << 24;
    return in_pixel_order((ints)pixels & (alpha > 0));
}

static LANES_TARGET void from_linear(uint8_t *out, const float4 *in, int count)
{
    if (count < LANES) {
        kernels_portable.from_linear(out, in, count);
        return;
    }
    const struct srgb *srgb = srgb_tables();
    for (int next = 0; next < count; next += LANES) {
        int x = MIN(next, count - LANES);
        store(out + 4 * x, vector_from_linear(srgb, in + x));
    }
}

static LANES_INLINE void blend_vectors(float4 *out, const float4 *const *rows,
                                       const float4 *weights, int taps, int x, int vectors)
{
    floats sums[8];
    floats weight = repeat_weight(weights);
    UNROLLED
    for (int i = 0; i < vectors; i++)
        sums[i] = load_floats(rows[0] + x + FLOAT_PIXELS * i) * weight;
    for (int tap = 1; tap < taps; tap++) {
        weight = repeat_weight(weights + tap);
        const float4 *in = rows[tap] + x;
        UNROLLED
        for (int i = 0; i < vectors; i++)
            sums[i] += load_floats(in + FLOAT_PIXELS * i) * weight;
    }
    UNROLLED
    for (int i = 0; i < vectors; i++)
        store_floats(out + x + FLOAT_PIXELS * i, sums[i]);
}

static LANES_TARGET void blend_rows(float4 *out, const float4 *const *rows, const float4 *weights,
                                    int taps, struct span columns)
{
    int x = columns.start;
    for (; x + 8 * FLOAT_PIXELS <= columns.end; x += 8 * FLOAT_PIXELS)
        blend_vectors(out, rows, weights, taps, x, 8);
    for (; x + 2 * FLOAT_PIXELS <= columns.end; x += 2 * FLOAT_PIXELS)
        blend_vectors(out, rows, weights, taps, x, 2);
    if (x < columns.end)
        kernels_portable.blend_rows(out, rows, weights, taps, (struct span){ x, columns.end });
}

static LANES_INLINE void blend_windows(float4 *out, const float4 *row, int origin,
                                       const struct window *windows, int taps, int count)
{
    for (int i = 0; i < count; i++) {
        const float4 *in = row + (windows[i].first - origin);
        const float4 *weights = windows[i].weights;
        floats sums[PAIR_VECTORS]; /* Of the even taps, and then of the odd. */
        UNROLLED
        for (int k = 0; k < PAIR_VECTORS; k++)
            sums[k] = load_floats(in + k) * load_floats(weights + k);
        UNROLLED
        for (int tap = 2; tap < taps; tap += 2) {
            UNROLLED
            for (int k = 0; k < PAIR_VECTORS; k++)
                sums[k] += load_floats(in + tap + k) * load_floats(weights + tap + k);
        }
        out[i] = add_pair(sums);
    }
}

static LANES_TARGET void blend_columns(float4 *out, const float4 *row, int origin,
                                       const struct window *windows, int taps, int count)
{
    /* Mitchell at a half and at a quarter gets straight-line code. */
    if (taps == 8)
        blend_windows(out, row, origin, windows, 8, count);
    else if (taps == 16)
        blend_windows(out, row, origin, windows, 16, count);
    else
        blend_windows(out, row, origin, windows, taps, count);
}

#endif
