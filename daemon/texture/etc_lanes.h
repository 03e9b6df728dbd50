/* Vectors of 16-bit lanes for the ETC searches, which are compiled once for each kind of CPU.
 * The including file defines LANES, and LANES_TARGET as the attributes of its functions. */
#ifndef TEXTURE_ETC_LANES_H
#define TEXTURE_ETC_LANES_H
#include <string.h>

#include "texture/etc_kernels.h"

#define LANES_INLINE inline __attribute__((always_inline)) LANES_TARGET
#define UNROLLED _Pragma("GCC unroll 16")

typedef int16_t lanes __attribute__((vector_size(LANES * 2)));
typedef uint16_t ulanes __attribute__((vector_size(LANES * 2)));

/* C's vectors have no operators for these, so the including file supplies them. */
static LANES_INLINE lanes lesser(lanes a, lanes b);
static LANES_INLINE lanes greater(lanes a, lanes b);
static LANES_INLINE lanes gap(lanes a, lanes b); /* The magnitude of a - b. */
static LANES_INLINE ulanes lesser_unsigned(ulanes a, ulanes b);
static LANES_INLINE ulanes add_saturating(ulanes a, ulanes b);

static LANES_INLINE lanes all(int16_t value)
{
    return (lanes){ 0 } + value;
}

/* `where` is the result of a comparison: -1 in the lanes where it held. */
static LANES_INLINE lanes pick(lanes where, lanes yes, lanes no)
{
    return (where & yes) | (~where & no);
}

static LANES_INLINE ulanes pick_unsigned(lanes where, ulanes yes, ulanes no)
{
    return (ulanes)pick(where, (lanes)yes, (lanes)no);
}

static LANES_INLINE lanes within(lanes value, int16_t low, int16_t high)
{
    return lesser(greater(value, all(low)), all(high));
}

/* Of -255 to 255. */
static LANES_INLINE ulanes square(lanes value)
{
    return (ulanes)value * (ulanes)value;
}

static LANES_INLINE ulanes load_lanes(const uint16_t *at)
{
    ulanes value;
    memcpy(&value, at, sizeof value);
    return value;
}

static LANES_INLINE void store_code(struct etc_batch *batch, int first, const ulanes *words)
{
    for (int word = 0; word < ETC_WORDS; word++)
        memcpy(&batch->code[word][first], &words[word], sizeof *words);
}

#endif
