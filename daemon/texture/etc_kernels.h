/* The searches behind blocks_etc1 and blocks_etc2. Private to texture/ and its tests.
 *
 * A search takes many blocks at once, one to each lane of a vector. Lanes never mix and all the
 * arithmetic is on integers, so a block's bytes depend on neither its neighbours nor the CPU. */
#ifndef TEXTURE_ETC_KERNELS_H
#define TEXTURE_ETC_KERNELS_H
#include "image/image.h"

enum { ETC_BATCH = 16, ETC_TEXELS = 16, ETC_WORDS = 4 };

/* The last index is the block. Texels are in the format's order: down each column in turn. */
struct etc_batch {
    uint16_t red_green[ETC_TEXELS][ETC_BATCH]; /* The first named is the low byte. */
    uint16_t blue_alpha[ETC_TEXELS][ETC_BATCH];
    uint16_t code[ETC_WORDS][ETC_BATCH]; /* The 64 bits found, highest word first. */
};

struct etc_kernels {
    void (*colour)(struct etc_batch *batch);
    void (*alpha)(struct etc_batch *batch);
};

extern const struct etc_kernels etc_portable;
extern const struct etc_kernels etc_avx2, etc_neon; /* Each only on its kind of CPU. */

/* The two steps, lighter or darker than the base colour, that each colour table has. */
static const int16_t etc_steps[8][2] = { { 2, 8 },   { 5, 17 },  { 9, 29 },   { 13, 42 },
                                         { 18, 60 }, { 24, 80 }, { 33, 106 }, { 47, 183 } };

/* ETC2's alpha tables. Indices 0 to 3 subtract these from the base; 4 to 7 add one less. */
static const int16_t alpha_steps[16][4] = {
    { 3, 6, 9, 15 }, { 3, 7, 10, 13 }, { 2, 5, 8, 13 }, { 2, 4, 6, 13 },
    { 3, 6, 8, 12 }, { 3, 7, 9, 11 },  { 4, 7, 8, 11 }, { 3, 5, 8, 11 },
    { 2, 6, 8, 10 }, { 2, 5, 8, 10 },  { 2, 4, 8, 10 }, { 2, 5, 7, 10 },
    { 3, 4, 7, 10 }, { 1, 2, 3, 10 },  { 4, 6, 8, 9 },  { 3, 5, 7, 9 },
};

/* blocks_etc2 or, without alpha, blocks_etc1, by the given searches. */
void etc_encode(const struct etc_kernels *kernels, const struct image *picture, bool with_alpha,
                uint8_t *out);

#endif
