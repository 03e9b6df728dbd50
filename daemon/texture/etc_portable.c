/* The ETC searches for any CPU, in the 128-bit vectors that SSE2 and others have. Compilers
 * make one instruction, or a few, of each loop here. */
#define LANES 8
#define LANES_TARGET
#include "texture/etc_alpha.h"
#include "texture/etc_colour.h"

static LANES_INLINE lanes lesser(lanes a, lanes b)
{
    lanes result;
    for (int i = 0; i < LANES; i++)
        result[i] = a[i] < b[i] ? a[i] : b[i];
    return result;
}

static LANES_INLINE lanes greater(lanes a, lanes b)
{
    lanes result;
    for (int i = 0; i < LANES; i++)
        result[i] = a[i] > b[i] ? a[i] : b[i];
    return result;
}

static LANES_INLINE lanes gap(lanes a, lanes b)
{
    return greater(a - b, b - a);
}

static LANES_INLINE ulanes lesser_unsigned(ulanes a, ulanes b)
{
    return pick_unsigned(a < b, a, b);
}

static LANES_INLINE ulanes add_saturating(ulanes a, ulanes b)
{
    ulanes sum = a + b;
    return sum | (ulanes)(sum < a);
}

const struct etc_kernels etc_portable = { search_colour, search_alpha };
