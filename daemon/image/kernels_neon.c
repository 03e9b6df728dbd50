/* The loops for NEON. */
#include "image/kernels.h"

#ifdef __AARCH64EL__
#include <arm_neon.h>

#define LANES 4
#define LANES_TARGET
#include "image/kernels_vector.h"

static LANES_INLINE bool share_no_bit(ints a, ints b)
{
    uint32x4_t both = (uint32x4_t)(a & b);
    return vget_lane_u64((uint64x1_t)vget_low_u32(vpmaxq_u32(both, both)), 0) == 0;
}

static LANES_INLINE bool holds_everywhere(octets where)
{
    return vget_lane_u64((uint64x1_t)vshrn_n_u16((uint16x8_t)where, 4), 0) == UINT64_MAX;
}

static LANES_INLINE unsigned lane_bits(ints where)
{
    return vaddvq_u32((uint32x4_t)where & (uint32x4_t){ 1, 2, 4, 8 });
}

static LANES_INLINE ints pick_bytes(octets where, ints yes, ints no)
{
    return (ints)vbslq_s32((uint32x4_t)where, (int32x4_t)yes, (int32x4_t)no);
}

static LANES_INLINE channels load_channels(const uint8_t *at, size_t step)
{
    return (channels)vmovl_u8(step > 4 ? vld1_u8(at) : (uint8x8_t)vdup_n_u32(pixel_load(at)));
}

static LANES_INLINE uint64_t narrow(channels pixel)
{
    return vget_lane_u64((uint64x1_t)vmovn_u16((uint16x8_t)pixel), 0);
}

static LANES_INLINE ints repeat_pixel(channels pixel)
{
    return (ints)vdupq_lane_u32((uint32x2_t)vmovn_u16((uint16x8_t)pixel), 0);
}

static LANES_INLINE channels lesser(channels a, channels b)
{
    return (channels)vminq_s16((int16x8_t)a, (int16x8_t)b);
}

static LANES_INLINE channels greater(channels a, channels b)
{
    return (channels)vmaxq_s16((int16x8_t)a, (int16x8_t)b);
}

static LANES_INLINE channels pick(channels where, channels yes, channels no)
{
    return (channels)vbslq_s16((uint16x8_t)where, (int16x8_t)yes, (int16x8_t)no);
}

static LANES_INLINE floats at_least(floats values, float limit)
{
    return vmaxq_f32(values, vdupq_n_f32(limit));
}

static LANES_INLINE floats at_most(floats values, float limit)
{
    return vminq_f32(values, vdupq_n_f32(limit));
}

static LANES_INLINE floats repeat_float4(float4 pixel)
{
    return pixel;
}

static LANES_INLINE floats repeat_weight(const float4 *weight)
{
    return *weight;
}

static LANES_INLINE float4 add_pair(const floats *pair)
{
    return pair[0] + pair[1];
}

static LANES_INLINE struct planes load_planes(const float4 *in)
{
    float32x4x4_t planes = vld4q_f32((const float *)in);
    return (struct planes){ planes.val[0], planes.val[1], planes.val[2], planes.val[3] };
}

static LANES_INLINE ints in_pixel_order(ints pixels)
{
    return pixels;
}

static LANES_INLINE uints look_up(const uint8_t *table, uints indices)
{
    return (uints){ table[indices[0]], table[indices[1]], table[indices[2]], table[indices[3]] };
}

const struct kernels kernels_neon = {
    unfilter, find_visible, copy_visible, to_linear, from_linear, blend_rows, blend_columns,
};
#endif
