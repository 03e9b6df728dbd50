/* PVRTC1 at 4 bits a pixel. A block has two colours, which are blended with those of the blocks
 * around it, and for each pixel a mix of the two blends.
 *
 * The colours start as the range of the block's pixels. Each pass picks the mixes that suit them,
 * then moves them to lessen the error over the 7x7 pixels that they reach. A pass reads only the
 * colours of the pass before, so neither a block's place nor the order of work changes its bytes.
 * An empty block never changes and its pixels have no say, so nothing gets across it.
 *
 * The loops over pixels have fixed counts and no branches, for the compiler to vectorise. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "os/endian.h"
#include "texture/blocks.h"

enum { ALPHA = 3, CHANNELS = 4, PIXELS = 16 };
enum { PASSES = 3 };                              /* A fourth would gain about 0.15 dB. */
enum { TILE = 16, TILE_PIXELS = (TILE + 2) * 4 }; /* In blocks; in pixels, with a border. */
enum { WHOLE_MIX = 8, CLEAR_CODE = 2 };

enum block_kind {
    BLOCK_EMPTY,  /* Every byte is zero. */
    BLOCK_OPAQUE, /* Each pixel is opaque or clear, so the colours need no alpha. */
    BLOCK_TRANSLUCENT,
};

/* Colours A and B. */
struct pair {
    uint8_t ends[2][CHANNELS];
};

struct encoder {
    const struct image *picture;
    int columns, rows;
    uint8_t *kinds;
    struct pair *pairs, *next_pairs;
    bool rounds; /* This pass leaves colours that a block can hold. */
    uint8_t *out;
};

/* A block as it would decode. */
struct fit {
    int16_t pixels[CHANNELS][PIXELS];
    int16_t low[CHANNELS][PIXELS], high[CHANNELS][PIXELS]; /* The blends of A and of B. */
    int16_t mixes[PIXELS];                                 /* Eighths of the way from A to B. */
    bool has_clear_code;                                   /* The mode bit. */
};

/* What the pixels of a tile ask of the colours that reach them. */
struct wishes {
    int16_t errors[TILE_PIXELS][CHANNELS][TILE_PIXELS];
    int16_t mixes[TILE_PIXELS][TILE_PIXELS];
    int16_t weights[TILE_PIXELS][TILE_PIXELS];
};

static int clamp(int value, int low, int high)
{
    return MIN(MAX(value, low), high);
}

static size_t block_index(const struct encoder *encoder, int x, int y)
{
    return (size_t)y * encoder->columns + x;
}

static void load_pixels(const struct image *picture, int x, int y, int16_t planes[][PIXELS])
{
    uint8_t bytes[PIXELS * CHANNELS];
    for (int row = 0; row < 4; row++)
        memcpy(bytes + 16 * row, image_at(picture, 4 * x, 4 * y + row), 16);
    for (int i = 0; i < PIXELS; i++) {
        planes[0][i] = bytes[4 * i];
        planes[1][i] = bytes[4 * i + 1];
        planes[2][i] = bytes[4 * i + 2];
        planes[3][i] = bytes[4 * i + 3];
    }
}

static int narrow(int value, int bits)
{
    return (value * ((1 << bits) - 1) + 127) / 255;
}

static int widen(int code, int bits)
{
    int five = code << (5 - bits) | code >> (2 * bits - 5);
    return five << 3 | five >> 2;
}

/* Rounds colour A (end 0) or B to what a block can hold, and returns its 16 bits. */
static inline unsigned round_colour(uint8_t *colour, int end)
{
    enum { ALPHA_STEP = 34, MOST_TRANSLUCENT = 7 };
    bool opaque = colour[ALPHA] > (MOST_TRANSLUCENT * ALPHA_STEP + 255) / 2;
    /* Alpha's steps are wide, so A leans down and B up, and the mixes reach what lies between. */
    int lean = end == 0 ? ALPHA_STEP / 6 : ALPHA_STEP * 5 / 6;
    int alpha = MIN((colour[ALPHA] + lean) / ALPHA_STEP, MOST_TRANSLUCENT);
    unsigned packed = opaque ? 1 : alpha;
    colour[ALPHA] = opaque ? 255 : alpha * ALPHA_STEP;
#pragma GCC unroll 3
    for (int c = 0; c < ALPHA; c++) {
        int bits = 4 + opaque - (c == 2 && end == 0);
        int code = narrow(colour[c], bits);
        colour[c] = widen(code, bits);
        packed = packed << bits | code;
    }
    return packed << (end == 0);
}

static enum block_kind start_block(const struct image *picture, int x, int y, struct pair *pair)
{
    int16_t pixels[CHANNELS][PIXELS];
    load_pixels(picture, x, y, pixels);
    int16_t any = 0;
    int16_t visible = 0;
    int16_t translucent = 0;
    for (int i = 0; i < PIXELS; i++) {
        any |= pixels[0][i] | pixels[1][i] | pixels[2][i] | pixels[ALPHA][i];
        visible |= pixels[ALPHA][i];
        translucent |= (pixels[ALPHA][i] != 0) & (pixels[ALPHA][i] != 255);
    }
    *pair = (struct pair){ 0 };
    if (!any)
        return BLOCK_EMPTY;

    int16_t hidden[PIXELS];
    for (int i = 0; i < PIXELS; i++)
        hidden[i] = ((visible != 0) & (pixels[ALPHA][i] == 0)) ? 255 : 0;
    for (int c = 0; c < CHANNELS; c++) {
        int16_t low = 255;
        int16_t high = 0;
        for (int i = 0; i < PIXELS; i++) {
            int16_t raised = pixels[c][i] | hidden[i];
            int16_t lowered = pixels[c][i] & ~hidden[i];
            low = MIN(low, raised);
            high = MAX(high, lowered);
        }
        pair->ends[0][c] = low;
        pair->ends[1][c] = high;
    }
    if (!visible) /* Its own pixels are clear anyway, and it must not fade its neighbours. */
        pair->ends[0][ALPHA] = pair->ends[1][ALPHA] = 255;
    return translucent || !visible ? BLOCK_TRANSLUCENT : BLOCK_OPAQUE;
}

static void start_row(void *context, size_t y)
{
    struct encoder *encoder = context;
    for (int x = 0; x < encoder->columns; x++) {
        size_t at = block_index(encoder, x, y);
        encoder->kinds[at] = start_block(encoder->picture, x, y, &encoder->pairs[at]);
    }
}

typedef uint8_t byte8 __attribute__((vector_size(8), aligned(1), may_alias));
typedef int16_t short8 __attribute__((vector_size(16), aligned(2), may_alias));

/* Four steps across a block, whose own value lies at the third. They are four times as large. */
static inline void spread(short8 before, short8 own, short8 after, short8 *out, int stride)
{
    out[0] = 2 * (before + own);
    out[stride] = before + 3 * own;
    out[2 * stride] = 4 * own;
    out[3 * stride] = 3 * own + after;
}

static inline short8 load_pair(const struct pair *pair)
{
    return __builtin_convertvector(*(const byte8 *)pair, short8);
}

static void blend_colours(const struct encoder *encoder, int x, int y, struct fit *fit)
{
    int left = wrap_index(x - 1, encoder->columns);
    int right = wrap_index(x + 1, encoder->columns);
    short8 across[3][4];
    for (int i = 0; i < 3; i++) {
        const struct pair *row =
            encoder->pairs + block_index(encoder, 0, wrap_index(y + i - 1, encoder->rows));
        spread(load_pair(row + left), load_pair(row + x), load_pair(row + right), across[i], 1);
    }
    int16_t sums[PIXELS * 8];
    for (int i = 0; i < 4; i++)
        spread(across[0][i], across[1][i], across[2][i], (short8 *)sums + i, 4);
    for (int i = 0; i < PIXELS; i++) {
#pragma GCC unroll 4
        for (int c = 0; c < CHANNELS; c++) {
            fit->low[c][i] = sums[8 * i + c] >> 4;
            fit->high[c][i] = sums[8 * i + CHANNELS + c] >> 4;
        }
    }
}

/* Takes each pixel to the nearest stop on the line between its blends, in the better mode. */
static void choose_mixes(struct fit *fit)
{
    int16_t fine[PIXELS];
    int16_t coarse[PIXELS];
    int fine_gain = 0;
    int clear = 0;
    for (int i = 0; i < PIXELS; i++) {
        int along = 0;
        int length = 0;
#pragma GCC unroll 4
        for (int c = 0; c < CHANNELS; c++) {
            int16_t line = fit->high[c][i] - fit->low[c][i];
            int16_t offset = fit->pixels[c][i] - fit->low[c][i];
            along += line * offset;
            length += line * line;
        }
        along *= 2 * WHOLE_MIX;
        /* A step from mix j to k lessens the squared error by (k - j) (along - (j + k) length). */
        int to_3 = along - 3 * length;
        int to_5 = along - 8 * length;
        int to_8 = along - 13 * length;
        int to_half = along - 4 * length;
        int to_whole = along - 12 * length;
        fine[i] = (to_3 > 0 ? 3 : 0) + (to_5 > 0 ? 2 : 0) + (to_8 > 0 ? 3 : 0);
        int16_t mix = (to_half > 0 ? 4 : 0) + (to_whole > 0 ? 4 : 0);
        coarse[i] = fit->pixels[ALPHA][i] ? mix : WHOLE_MIX / 2;
        fine_gain += 3 * (MAX(to_3, 0) + MAX(to_8, 0)) + 2 * MAX(to_5, 0) -
                     4 * (MAX(to_half, 0) + MAX(to_whole, 0));
        clear |= fit->pixels[ALPHA][i] == 0;
    }
    fit->has_clear_code = clear || fine_gain < 0;
    memcpy(fit->mixes, fit->has_clear_code ? coarse : fine, sizeof fit->mixes);
}

static void fit_block(const struct encoder *encoder, int x, int y, struct fit *fit)
{
    load_pixels(encoder->picture, x, y, fit->pixels);
    blend_colours(encoder, x, y, fit);
    choose_mixes(fit);
}

/* Notes the wishes of block (x, y) at a pixel of the tile. */
static void note_wishes(const struct encoder *encoder, int x, int y, struct wishes *wishes,
                        int left, int top)
{
    int16_t errors[CHANNELS][PIXELS];
    int16_t weights[PIXELS];
    struct fit fit;
    if (encoder->kinds[block_index(encoder, x, y)] == BLOCK_EMPTY) {
        memset(errors, 0, sizeof errors);
        memset(weights, 0, sizeof weights);
        memset(fit.mixes, 0, sizeof fit.mixes);
    } else {
        fit_block(encoder, x, y, &fit);
        for (int c = 0; c < CHANNELS; c++) {
            for (int i = 0; i < PIXELS; i++) {
                int16_t rise = (fit.high[c][i] - fit.low[c][i]) * fit.mixes[i];
                errors[c][i] = fit.pixels[c][i] - fit.low[c][i] - (rise >> 3);
            }
        }
        /* A clear pixel's alpha is always right, and its colour shows only through filtering. */
        for (int i = 0; i < PIXELS; i++) {
            weights[i] = fit.pixels[ALPHA][i] ? 8 : 1;
            errors[ALPHA][i] &= fit.pixels[ALPHA][i] ? -1 : 0;
        }
    }
#pragma GCC unroll 4
    for (int row = 0; row < 4; row++) {
        size_t size = 4 * sizeof(int16_t);
#pragma GCC unroll 4
        for (int c = 0; c < CHANNELS; c++)
            memcpy(&wishes->errors[top + row][c][left], &errors[c][4 * row], size);
        memcpy(&wishes->mixes[top + row][left], &fit.mixes[4 * row], size);
        memcpy(&wishes->weights[top + row][left], &weights[4 * row], size);
    }
}

/* The least-squares problem of one block's colours. */
struct equations {
    int aa, ab, bb;
    int pull_a[CHANNELS], pull_b[CHANNELS];
};

/* Each pixel counts by the block's share in it, where an exact solution would square the share.
 * That shortens the step enough for all the blocks to take theirs at once. */
static struct equations gather_wishes(const struct wishes *wishes, int left, int top)
{
    enum { REACH = 8, AREA = REACH * REACH };
    static const short8 shares = { 0, 1, 2, 3, 4, 3, 2, 1 };
    int16_t mixes[AREA];
    int16_t on_a[AREA];
    int16_t on_b[AREA];
    int16_t errors[CHANNELS][AREA];
#pragma GCC unroll 8
    for (int row = 0; row < REACH; row++) {
        short8 mix = *(const short8 *)&wishes->mixes[top + row][left];
        short8 weight = *(const short8 *)&wishes->weights[top + row][left] * shares * shares[row];
        ((short8 *)mixes)[row] = mix;
        ((short8 *)on_a)[row] = weight * (WHOLE_MIX - mix);
        ((short8 *)on_b)[row] = weight * mix;
#pragma GCC unroll 4
        for (int c = 0; c < CHANNELS; c++)
            ((short8 *)errors[c])[row] = *(const short8 *)&wishes->errors[top + row][c][left];
    }
    struct equations sums = { 0 };
    for (int i = 0; i < AREA; i++) {
        sums.aa += on_a[i] * (int16_t)(WHOLE_MIX - mixes[i]);
        sums.ab += on_a[i] * mixes[i];
        sums.bb += on_b[i] * mixes[i];
#pragma GCC unroll 4
        for (int c = 0; c < CHANNELS; c++) {
            sums.pull_a[c] += on_a[i] * errors[c][i];
            sums.pull_b[c] += on_b[i] * errors[c][i];
        }
    }
    return sums;
}

static void move_colours(struct pair *pair, const struct equations *sums)
{
    /* DRAG holds still a colour that few pixels use. STRIDE, in eighths, wins back some of the
     * shortened step; from 16 on the passes would not converge. */
    enum { DRAG = 1024, STRIDE = 14, POINT = 44 };
    int64_t aa = sums->aa + DRAG;
    int64_t bb = sums->bb + DRAG;
    int64_t ab = sums->ab;
    int64_t scale = ((int64_t)STRIDE << POINT) / (aa * bb - ab * ab);
    int64_t half = INT64_C(1) << (POINT - 1);
    for (int c = 0; c < CHANNELS; c++) {
        int a = (int)(((bb * sums->pull_a[c] - ab * sums->pull_b[c]) * scale + half) >> POINT);
        int b = (int)(((aa * sums->pull_b[c] - ab * sums->pull_a[c]) * scale + half) >> POINT);
        pair->ends[0][c] = clamp(pair->ends[0][c] + a, 0, 255);
        pair->ends[1][c] = clamp(pair->ends[1][c] + b, 0, 255);
    }
}

static void refine_tile(const struct encoder *encoder, struct rect tile)
{
    struct wishes wishes;
    for (int y = 0; y < tile.height + 2; y++) {
        for (int x = 0; x < tile.width + 2; x++)
            note_wishes(encoder, wrap_index(tile.x + x - 1, encoder->columns),
                        wrap_index(tile.y + y - 1, encoder->rows), &wishes, 4 * x, 4 * y);
    }
    for (int y = 0; y < tile.height; y++) {
        for (int x = 0; x < tile.width; x++) {
            size_t at = block_index(encoder, tile.x + x, tile.y + y);
            struct pair pair = encoder->pairs[at];
            if (encoder->kinds[at] != BLOCK_EMPTY) {
                struct equations sums = gather_wishes(&wishes, 4 * x + 2, 4 * y + 2);
                move_colours(&pair, &sums);
                if (encoder->kinds[at] == BLOCK_OPAQUE)
                    pair.ends[0][ALPHA] = pair.ends[1][ALPHA] = 255;
                if (encoder->rounds) {
                    round_colour(pair.ends[0], 0);
                    round_colour(pair.ends[1], 1);
                }
            }
            encoder->next_pairs[at] = pair;
        }
    }
}

static void refine_tile_row(void *context, size_t index)
{
    const struct encoder *encoder = context;
    int y = (int)index * TILE;
    for (int x = 0; x < encoder->columns; x += TILE)
        refine_tile(encoder, (struct rect){ x, y, MIN(TILE, encoder->columns - x),
                                            MIN(TILE, encoder->rows - y) });
}

#ifdef __x86_64__
static __attribute__((target("avx2"), flatten)) void refine_tile_row_avx2(void *context,
                                                                          size_t index)
{
    refine_tile_row(context, index);
}
#endif

static void refine(struct encoder *encoder, struct pool *pool)
{
    void (*step)(void *, size_t) = refine_tile_row;
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx2"))
        step = refine_tile_row_avx2;
#endif
    pool_share(pool, (encoder->rows + TILE - 1) / TILE, step, encoder);
    struct pair *spare = encoder->pairs;
    encoder->pairs = encoder->next_pairs;
    encoder->next_pairs = spare;
}

static uint64_t pack_block(const struct encoder *encoder, int x, int y)
{
    static const uint8_t code_of_mix[] = { [3] = 1, [4] = 1, [5] = 2, [WHOLE_MIX] = 3 };
    size_t at = block_index(encoder, x, y);
    if (encoder->kinds[at] == BLOCK_EMPTY)
        return UINT64_C(0x1aaaaaaaa); /* The clear code throughout. */

    struct fit fit;
    fit_block(encoder, x, y, &fit);
    struct pair pair = encoder->pairs[at];
    uint64_t bits = round_colour(pair.ends[1], 1) << 16 | round_colour(pair.ends[0], 0);
    bits |= fit.has_clear_code;
    for (int i = PIXELS - 1; i >= 0; i--)
        bits = bits << 2 | (fit.pixels[ALPHA][i] ? code_of_mix[fit.mixes[i]] : CLEAR_CODE);
    return bits;
}

static void write_row(void *context, size_t y)
{
    const struct encoder *encoder = context;
    for (int x = 0; x < encoder->columns; x++) {
        uint64_t bits = little_endian_64(pack_block(encoder, x, y));
        memcpy(encoder->out + sizeof bits * block_index(encoder, x, y), &bits, sizeof bits);
    }
}

bool blocks_pvrtc(const struct image *picture, struct pool *pool, uint8_t *out, struct error *err)
{
    struct encoder encoder = {
        .picture = picture, .columns = picture->width / 4, .rows = picture->height / 4, .out = out
    };
    size_t count = block_index(&encoder, 0, encoder.rows);
    if (count == 0)
        return true;
    struct pair *memory = malloc(count * (2 * sizeof *memory + 1));
    if (!memory)
        return error_set(err, ENOMEM, "cannot encode %dx%d pixels as PVRTC", picture->width,
                         picture->height);
    encoder.pairs = memory;
    encoder.next_pairs = memory + count;
    encoder.kinds = (uint8_t *)(memory + 2 * count);

    pool_share(pool, encoder.rows, start_row, &encoder);
    for (int pass = 0; pass < PASSES; pass++) {
        encoder.rounds = pass == PASSES - 1;
        refine(&encoder, pool);
    }
    pool_share(pool, encoder.rows, write_row, &encoder);
    free(memory);
    return true;
}
