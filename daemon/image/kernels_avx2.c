/* The loops for AVX2. */
#include "image/kernels.h"

#ifdef __x86_64__
#include <immintrin.h>

#define LANES 8
#define LANES_TARGET __attribute__((target("avx2")))
#include "image/kernels_vector.h"

static LANES_INLINE bool share_no_bit(ints a, ints b)
{
    return _mm256_testz_si256((__m256i)a, (__m256i)b);
}

static LANES_INLINE bool holds_everywhere(octets where)
{
    return _mm256_movemask_epi8((__m256i)where) == -1;
}

static LANES_INLINE unsigned lane_bits(ints where)
{
    return (unsigned)_mm256_movemask_ps((__m256)where);
}

static LANES_INLINE ints pick_bytes(octets where, ints yes, ints no)
{
    return (ints)_mm256_blendv_epi8((__m256i)no, (__m256i)yes, (__m256i)where);
}

static LANES_INLINE channels load_channels(const uint8_t *at, size_t step)
{
    return (channels)_mm_cvtepu8_epi16(step > 4 ? _mm_loadl_epi64((const __m128i *)at)
                                                : _mm_cvtsi32_si128((int)pixel_load(at)));
}

static LANES_INLINE uint64_t narrow(channels pixel)
{
    return (uint64_t)_mm_cvtsi128_si64(_mm_packus_epi16((__m128i)pixel, (__m128i)pixel));
}

static LANES_INLINE ints repeat_pixel(channels pixel)
{
    return (ints)_mm256_broadcastd_epi32(_mm_packus_epi16((__m128i)pixel, (__m128i)pixel));
}

static LANES_INLINE channels lesser(channels a, channels b)
{
    return (channels)_mm_min_epi16((__m128i)a, (__m128i)b);
}

static LANES_INLINE channels greater(channels a, channels b)
{
    return (channels)_mm_max_epi16((__m128i)a, (__m128i)b);
}

static LANES_INLINE channels pick(channels where, channels yes, channels no)
{
    return (channels)_mm_blendv_epi8((__m128i)no, (__m128i)yes, (__m128i)where);
}

static LANES_INLINE floats at_least(floats values, float limit)
{
    return _mm256_max_ps(values, _mm256_set1_ps(limit));
}

static LANES_INLINE floats at_most(floats values, float limit)
{
    return _mm256_min_ps(values, _mm256_set1_ps(limit));
}

static LANES_INLINE floats repeat_float4(float4 pixel)
{
    return _mm256_set_m128(pixel, pixel);
}

static LANES_INLINE floats repeat_weight(const float4 *weight)
{
    return _mm256_broadcast_ss((const float *)weight);
}

static LANES_INLINE float4 add_pair(const floats *pair)
{
    return _mm256_castps256_ps128(*pair) + _mm256_extractf128_ps(*pair, 1);
}

static LANES_INLINE struct planes load_planes(const float4 *in)
{
    __m256 rg0 = _mm256_unpacklo_ps(load_floats(in), load_floats(in + 2));
    __m256 ba0 = _mm256_unpackhi_ps(load_floats(in), load_floats(in + 2));
    __m256 rg1 = _mm256_unpacklo_ps(load_floats(in + 4), load_floats(in + 6));
    __m256 ba1 = _mm256_unpackhi_ps(load_floats(in + 4), load_floats(in + 6));
    return (struct planes){ _mm256_shuffle_ps(rg0, rg1, 0x44), _mm256_shuffle_ps(rg0, rg1, 0xee),
                            _mm256_shuffle_ps(ba0, ba1, 0x44), _mm256_shuffle_ps(ba0, ba1, 0xee) };
}

static LANES_INLINE ints in_pixel_order(ints pixels)
{
    return (ints)_mm256_permutevar8x32_epi32((__m256i)pixels,
                                             _mm256_setr_epi32(0, 4, 1, 5, 2, 6, 3, 7));
}

static LANES_INLINE uints look_up(const uint8_t *table, uints indices)
{
    return (uints)_mm256_i32gather_epi32((const int *)table, (__m256i)indices, 1) & 255;
}

const struct kernels kernels_avx2 = {
    unfilter, find_visible, copy_visible, to_linear, from_linear, blend_rows, blend_columns,
};
#endif
