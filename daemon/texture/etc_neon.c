/* The ETC searches for NEON. */
#include "texture/etc_kernels.h"

#ifdef __AARCH64EL__
#include <arm_neon.h>

#define LANES 8
#define LANES_TARGET
#include "texture/etc_alpha.h"
#include "texture/etc_colour.h"

static LANES_INLINE lanes lesser(lanes a, lanes b)
{
    return vminq_s16(a, b);
}

static LANES_INLINE lanes greater(lanes a, lanes b)
{
    return vmaxq_s16(a, b);
}

static LANES_INLINE lanes gap(lanes a, lanes b)
{
    return vabdq_s16(a, b);
}

static LANES_INLINE ulanes lesser_unsigned(ulanes a, ulanes b)
{
    return vminq_u16(a, b);
}

static LANES_INLINE ulanes add_saturating(ulanes a, ulanes b)
{
    return vqaddq_u16(a, b);
}

const struct etc_kernels etc_neon = { search_colour, search_alpha };
#endif
