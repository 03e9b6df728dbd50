/* Walks a picture's blocks. Most of a page is flat or repeats the block before, and is done
 * here; the rest wait in a batch for the vector search. */
#include <limits.h>

#include "image/kernels.h"
#include "texture/blocks.h"
#include "texture/etc_kernels.h"

enum { CODE_BYTES = 8, REMEMBERED_BITS = 6 };

typedef uint32_t texel_row __attribute__((vector_size(16)));

struct block {
    texel_row rows[4];
};

/* Neighbouring blocks that share one code. */
struct run {
    uint8_t *out;
    int length;
};

/* One half of the work, colour or alpha, on its way through a row of blocks. */
struct pass {
    uint32_t channels; /* The bits of a texel that count. */
    void (*search)(struct etc_batch *batch);
    uint64_t (*flat_code)(const uint8_t *texel);
    size_t step; /* Bytes from one block's code to the next. */
    int waiting;
    struct run runs[ETC_BATCH];
    struct etc_batch batch;
    struct {
        uint32_t texel;
        uint64_t code; /* No flat block's code is 0. */
    } remembered[1 << REMEMBERED_BITS];
};

static int clamp_byte(int value)
{
    return value < 0 ? 0 : value > 255 ? 255 : value;
}

/* Every texel takes the same step, which can make up for the base having only five bits. */
static uint64_t flat_colour_code(const uint8_t *texel)
{
    enum { TABLES_TRIED = 3 };
    uint64_t best = 0;
    int least = INT_MAX;
    for (int choice = 0; choice < TABLES_TRIED * 4 && least > 0; choice++) {
        uint32_t table = choice / 4, large = choice & 1, darker = choice >> 1 & 1, bases = 0;
        int step = darker ? -etc_steps[table][large] : etc_steps[table][large], error = 0;
        for (int c = 0; c < 3; c++) {
            int base = (clamp_byte(texel[c] - step) * 31 + 128) / 255;
            int miss = clamp_byte((base << 3 | base >> 2) + step) - texel[c];
            error += miss * miss;
            bases = bases << 8 | base << 3;
        }
        if (error < least) {
            least = error;
            best = (uint64_t)(bases << 8 | table << 5 | table << 2 | 2) << 32 |
                   darker * 0xffff0000 | large * 0xffff;
        }
    }
    return best;
}

/* Index 4 of table 13 adds nothing to the base. */
static uint64_t flat_alpha_code(const uint8_t *texel)
{
    return (uint64_t)texel[3] << 56 | UINT64_C(0x1d924924924924);
}

static void write_run(struct run run, size_t step, uint64_t code)
{
#if __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__
    code = __builtin_bswap64(code);
#endif
    for (int i = 0; i < run.length; i++)
        memcpy(run.out + i * step, &code, sizeof code);
}

static void search_waiting(struct pass *pass)
{
    pass->search(&pass->batch);
    for (int i = 0; i < pass->waiting; i++) {
        uint64_t code = 0;
        for (int word = 0; word < ETC_WORDS; word++)
            code = code << 16 | pass->batch.code[word][i];
        write_run(pass->runs[i], pass->step, code);
    }
    pass->waiting = 0;
}

static void add_to_batch(struct pass *pass, const uint8_t *corner, size_t stride, struct run run)
{
    int lane = pass->waiting++;
    pass->runs[lane] = run;
#pragma GCC unroll 16
    for (int n = 0; n < ETC_TEXELS; n++) {
        const uint8_t *texel = corner + n % 4 * stride + n / 4 * 4;
        pass->batch.red_green[n][lane] = texel[0] | texel[1] << 8;
        pass->batch.blue_alpha[n][lane] = texel[2] | texel[3] << 8;
    }
    if (pass->waiting == ETC_BATCH)
        search_waiting(pass);
}

static uint64_t recall_flat_code(struct pass *pass, const uint8_t *corner)
{
    uint32_t texel = pixel_load(corner) & pass->channels;
    uint32_t slot = texel * UINT32_C(0x9e3779b1) >> (32 - REMEMBERED_BITS);
    if (!pass->remembered[slot].code || pass->remembered[slot].texel != texel) {
        pass->remembered[slot].texel = texel;
        pass->remembered[slot].code = pass->flat_code(corner);
    }
    return pass->remembered[slot].code;
}

static inline bool block_matches(const uint8_t *corner, size_t stride, const struct block *other,
                                 uint32_t channels)
{
    texel_row differing = { 0 }, row;
#pragma GCC unroll 4
    for (int y = 0; y < 4; y++) {
        memcpy(&row, corner + y * stride, sizeof row);
        differing |= row ^ other->rows[y];
    }
    differing &= channels;
    uint64_t halves[2];
    memcpy(halves, &differing, sizeof halves);
    return !(halves[0] | halves[1]);
}

static void encode_row(struct pass *pass, const struct image *picture, int y, uint8_t *out)
{
    size_t stride = picture->stride;
    const uint8_t *corner = image_at(picture, 0, y), *end = image_at(picture, picture->width, y);
    while (corner < end) {
        struct block block;
#pragma GCC unroll 4
        for (int row = 0; row < 4; row++)
            memcpy(&block.rows[row], corner + row * stride, sizeof(texel_row));
        struct run run = { out, 1 };
        const uint8_t *next = corner + sizeof(texel_row);
        for (; next < end && block_matches(next, stride, &block, pass->channels); run.length++)
            next += sizeof(texel_row);

        texel_row first = (texel_row){ 0 } + pixel_load(corner);
        struct block flat = { { first, first, first, first } };
        if (block_matches(corner, stride, &flat, pass->channels))
            write_run(run, pass->step, recall_flat_code(pass, corner));
        else
            add_to_batch(pass, corner, stride, run);
        out += run.length * pass->step;
        corner = next;
    }
}

void etc_encode(const struct etc_kernels *kernels, const struct image *picture, bool with_alpha,
                uint8_t *out)
{
    int count = with_alpha ? 2 : 1;
    size_t step = count * CODE_BYTES;
    struct pass passes[2] = {
        { ~ALPHA_BITS, kernels->colour, flat_colour_code, .step = step },
        { ALPHA_BITS, kernels->alpha, flat_alpha_code, .step = step },
    };
    for (int y = 0; y < picture->height; y += 4, out += picture->width / 4 * step)
        for (int i = 0; i < count; i++) /* A block's alpha is stored before its colour. */
            encode_row(&passes[i], picture, y, out + (count - 1 - i) * CODE_BYTES);
    for (int i = 0; i < count; i++)
        if (passes[i].waiting)
            search_waiting(&passes[i]);
}

static const struct etc_kernels *searches_for_this_cpu(void)
{
#if defined(__x86_64__)
    return kernels_for_this_cpu() == &kernels_avx2 ? &etc_avx2 : &etc_portable;
#elif defined(__AARCH64EL__)
    return &etc_neon;
#else
    return &etc_portable;
#endif
}

void blocks_etc1(const struct image *picture, uint8_t *out)
{
    etc_encode(searches_for_this_cpu(), picture, false, out);
}

void blocks_etc2(const struct image *picture, uint8_t *out)
{
    etc_encode(searches_for_this_cpu(), picture, true, out);
}
