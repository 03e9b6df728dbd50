/* The ETC searches for AVX2. */
#include "texture/etc_kernels.h"

#ifdef __x86_64__
#include <immintrin.h>

#define LANES 16
#define LANES_TARGET __attribute__((target("avx2")))
#include "texture/etc_alpha.h"
#include "texture/etc_colour.h"

static LANES_INLINE lanes lesser(lanes a, lanes b)
{
    return (lanes)_mm256_min_epi16((__m256i)a, (__m256i)b);
}

static LANES_INLINE lanes greater(lanes a, lanes b)
{
    return (lanes)_mm256_max_epi16((__m256i)a, (__m256i)b);
}

static LANES_INLINE lanes gap(lanes a, lanes b)
{
    return (lanes)_mm256_abs_epi16((__m256i)(a - b));
}

static LANES_INLINE ulanes lesser_unsigned(ulanes a, ulanes b)
{
    return (ulanes)_mm256_min_epu16((__m256i)a, (__m256i)b);
}

static LANES_INLINE ulanes add_saturating(ulanes a, ulanes b)
{
    return (ulanes)_mm256_adds_epu16((__m256i)a, (__m256i)b);
}

const struct etc_kernels etc_avx2 = { search_colour, search_alpha };
#endif
