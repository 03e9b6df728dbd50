/* The inner loops, once in portable C and once in vectors. Private to image/ and its tests.
 *
 * Every set gives the same bytes, so the order of each floating-point sum is part of the contract.
 */
#ifndef IMAGE_KERNELS_H
#define IMAGE_KERNELS_H
#include "image/image.h"
#include "image/pixel.h"

/* From `start` up to but without `end`. */
struct span {
    int start, end;
};

/* The source pixels that make one output pixel. Each weight is repeated for the four channels. */
struct window {
    int first;
    const float4 *weights;
};

enum png_filter { PNG_NONE, PNG_SUB, PNG_UP, PNG_AVERAGE, PNG_PAETH };

struct kernels {
    /* Undoes a PNG row filter; `step` is the bytes in a pixel. `out` is `in` or lies before it.
     * May read two bytes past `in` and `above`. */
    void (*unfilter)(enum png_filter filter, uint8_t *out, const uint8_t *in, const uint8_t *above,
                     size_t size, size_t step);

    /* From the first to the last pixel that has a bit of `mask` set; empty if none has. */
    struct span (*find_visible)(const uint8_t *row, int count, uint32_t mask);

    /* Copies pixels, but zeroes those of alpha 0. Bit x of `visible` is set for the others; the
     * caller has cleared it. */
    void (*copy_visible)(uint8_t *out, const uint8_t *in, int count, uint64_t *visible);

    void (*to_linear)(float4 *out, const uint8_t *in, int count);
    void (*from_linear)(uint8_t *out, const float4 *in, int count);

    /* out[x] = rows[0][x] * weights[0] + rows[1][x] * weights[1] + ..., added from the left. */
    void (*blend_rows)(float4 *out, const float4 *const *rows, const float4 *weights, int taps,
                       struct span columns);

    /* out[i] = the weighted pixels from row[windows[i].first - origin] on. `taps` is even: the even
     * and the odd ones are each added from the left, and then the two sums. */
    void (*blend_columns)(float4 *out, const float4 *row, int origin, const struct window *windows,
                          int taps, int count);
};

extern const struct kernels kernels_portable;
extern const struct kernels kernels_avx2, kernels_neon; /* Each only on its kind of CPU. */

const struct kernels *kernels_for_this_cpu(void);

static inline bool span_is_empty(struct span span)
{
    return span.start >= span.end;
}

static inline struct span span_union(struct span a, struct span b)
{
    if (span_is_empty(a) || span_is_empty(b))
        return span_is_empty(a) ? b : a;
    return (struct span){ MIN(a.start, b.start), MAX(a.end, b.end) };
}

#endif
