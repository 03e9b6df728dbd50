/* The portable loops. Their vector types become whatever the CPU has, such as SSE2. */
#include "image/kernels.h"

#include "image/srgb.h"

typedef uint8_t byte4 __attribute__((vector_size(4), aligned(1), may_alias));
typedef int16_t short4 __attribute__((vector_size(8)));

static void unfilter_up(uint8_t *out, const uint8_t *in, const uint8_t *above, size_t size)
{
    size_t i = 0;
    for (; i + 16 <= size; i += 16)
        *(byte16 *)(out + i) = *(const byte16 *)(in + i) + *(const byte16 *)(above + i);
    for (; i < size; i++)
        out[i] = in[i] + above[i];
}

static inline short4 choose(short4 condition, short4 yes, short4 no)
{
    return (condition & yes) | (~condition & no);
}

/* Paeth's choice of the neighbour nearest to left + up - corner, without absolute values. */
static inline short4 paeth(short4 left, short4 up, short4 corner)
{
    short4 threshold = 3 * corner - up - left;
    short4 low = choose(left < up, left, up);
    short4 high = low ^ left ^ up;
    return choose(threshold > low, choose(high > threshold, corner, low), high);
}

static inline short4 load_channels(const uint8_t *at, size_t step)
{
    byte4 bytes = { 0 };
    memcpy(&bytes, at, step);
    return __builtin_convertvector(bytes, short4);
}

/* Does the first `count` bytes of each pixel. Inlined, so that each size gets a loop of its own. */
static inline __attribute__((always_inline)) void unfilter_pixels(enum png_filter filter,
                                                                  uint8_t *out, const uint8_t *in,
                                                                  const uint8_t *above, size_t size,
                                                                  size_t step, size_t count)
{
    short4 left = { 0 };
    short4 corner = { 0 };
    for (size_t i = 0; i < size; i += step) {
        short4 up = load_channels(above + i, count);
        if (filter == PNG_PAETH)
            left = paeth(left, up, corner);
        else if (filter == PNG_AVERAGE)
            left = (left + up) >> 1;
        left = (left + load_channels(in + i, count)) & 255;
        corner = up;
        byte4 bytes = __builtin_convertvector(left, byte4);
        memcpy(out + i, &bytes, count);
    }
}

static void unfilter(enum png_filter filter, uint8_t *out, const uint8_t *in, const uint8_t *above,
                     size_t size, size_t step)
{
    if (filter == PNG_NONE)
        memmove(out, in, size);
    else if (filter == PNG_UP)
        unfilter_up(out, in, above, size);
    else if (step > 4)
        for (size_t i = 0; i < step; i += 2)
            unfilter_pixels(filter, out + i, in + i, above + i, size, step, 2);
    else if (step == 4)
        unfilter_pixels(filter, out, in, above, size, 4, 4);
    else if (step == 3)
        unfilter_pixels(filter, out, in, above, size, 3, 3);
    else if (step == 2)
        unfilter_pixels(filter, out, in, above, size, 2, 2);
    else
        unfilter_pixels(filter, out, in, above, size, 1, 1);
}

static struct span find_visible(const uint8_t *row, int count, uint32_t mask)
{
    struct span span = { 0, count };
    while (span.start < span.end && !(pixel_load(row + 4 * span.start) & mask))
        span.start++;
    while (span.start < span.end && !(pixel_load(row + 4 * (span.end - 1)) & mask))
        span.end--;
    return span;
}

static void copy_visible(uint8_t *out, const uint8_t *in, int count, uint64_t *visible)
{
    for (int start = 0; start < count; start += 64) {
        uint64_t bits = 0;
        for (int x = MIN(start + 64, count) - 1; x >= start; x--) {
            uint32_t pixel = pixel_load(in + 4 * x);
            bool shows = pixel & ALPHA_BITS;
            pixel_store(out + 4 * x, shows ? pixel : 0);
            bits = bits << 1 | shows;
        }
        visible[start / 64] = bits;
    }
}

static void to_linear(float4 *out, const uint8_t *in, int count)
{
    const struct srgb *srgb = srgb_tables();
    for (int x = 0; x < count; x++)
        out[x] = srgb_pixel_to_linear(srgb, in + 4 * x);
}

static void from_linear(uint8_t *out, const float4 *in, int count)
{
    const struct srgb *srgb = srgb_tables();
    for (int x = 0; x < count; x++, out += 4) {
        uint8_t alpha = byte_of(in[x][3]);
        if (!alpha) {
            pixel_store(out, 0);
            continue;
        }
        /* By the alpha before it is cut to range, or overshoot would brighten edges. */
        float4 light = in[x] * (1 / in[x][3]);
        out[0] = srgb_from_linear(srgb, light[0]);
        out[1] = srgb_from_linear(srgb, light[1]);
        out[2] = srgb_from_linear(srgb, light[2]);
        out[3] = alpha;
    }
}

static void blend_rows(float4 *out, const float4 *const *rows, const float4 *weights, int taps,
                       struct span columns)
{
    int x = columns.start;
    for (; x + 4 <= columns.end; x += 4) {
        float4 sums[4] = { 0 };
        for (int tap = 0; tap < taps; tap++) {
#pragma GCC unroll 4
            for (int i = 0; i < 4; i++)
                sums[i] += rows[tap][x + i] * weights[tap];
        }
        memcpy(out + x, sums, sizeof sums);
    }
    for (; x < columns.end; x++) {
        float4 sum = { 0 };
        for (int tap = 0; tap < taps; tap++)
            sum += rows[tap][x] * weights[tap];
        out[x] = sum;
    }
}

static void blend_columns(float4 *out, const float4 *row, int origin, const struct window *windows,
                          int taps, int count)
{
    for (int i = 0; i < count; i++) {
        const float4 *in = row + (windows[i].first - origin);
        const float4 *weights = windows[i].weights;
        float4 even = in[0] * weights[0];
        float4 odd = in[1] * weights[1];
        for (int tap = 2; tap < taps; tap += 2) {
            even += in[tap] * weights[tap];
            odd += in[tap + 1] * weights[tap + 1];
        }
        out[i] = even + odd;
    }
}

const struct kernels kernels_portable = {
    unfilter, find_visible, copy_visible, to_linear, from_linear, blend_rows, blend_columns,
};

const struct kernels *kernels_for_this_cpu(void)
{
#if defined(__x86_64__)
    return __builtin_cpu_supports("avx2") ? &kernels_avx2 : &kernels_portable;
#elif defined(__AARCH64EL__)
    return &kernels_neon;
#else
    return &kernels_portable;
#endif
}
