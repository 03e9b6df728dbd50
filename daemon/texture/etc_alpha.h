/* The search for ETC2 alpha blocks.
 *
 * Each table is stretched over the block's range, and the best is then nudged. A fit that would
 * miss a fully transparent or fully opaque texel is never taken. */
#ifndef TEXTURE_ETC_ALPHA_H
#define TEXTURE_ETC_ALPHA_H
#include "texture/etc_lanes.h"

struct alphas {
    lanes texels[ETC_TEXELS];
    lanes partial[ETC_TEXELS]; /* 255 where the texel is neither 0 nor 255, else 0. */
    lanes low, high;
};

struct alpha_fit {
    lanes base, multiplier, table, steps[4];
    ulanes loss;
};

/* The eight levels mirror about a point half a multiplier below the base. So, with all doubled,
 * a texel's distance from that point need be held against only four. */
static LANES_INLINE ulanes alpha_loss(const struct alphas *block, const struct alpha_fit *fit)
{
    lanes mirror = fit->base * 2 - fit->multiplier, levels[4];
    UNROLLED
    for (int i = 0; i < 4; i++)
        levels[i] = fit->multiplier * (fit->steps[i] * 2 - 1);
    ulanes loss = { 0 };
    for (int n = 0; n < ETC_TEXELS; n++) {
        lanes away = gap(block->texels[n] * 2, mirror), miss = block->partial[n];
        UNROLLED
        for (int i = 0; i < 4; i++)
            miss = lesser(miss, gap(away, levels[i]));
        loss = add_saturating(loss, square(miss));
    }
    return loss;
}

static LANES_TARGET void try_alpha_fit(const struct alphas *block, struct alpha_fit *fit,
                                       struct alpha_fit *best)
{
    fit->multiplier = within(fit->multiplier, 1, 15);
    lanes down = fit->multiplier * fit->steps[3], up = down - fit->multiplier;
    lanes highest = pick(block->low == 0, down, all(255));
    lanes lowest = pick(block->high == 255, 255 - up, all(0));
    fit->base = lesser(greater(fit->base, lowest), highest);

    /* Capped so that any fit beats having none. */
    ulanes loss = lesser_unsigned(alpha_loss(block, fit), (ulanes){ 0 } + (UINT16_MAX - 1));
    lanes better = (loss < best->loss) & (lowest <= highest);
    best->loss = pick_unsigned(better, loss, best->loss);
    best->base = pick(better, fit->base, best->base);
    best->multiplier = pick(better, fit->multiplier, best->multiplier);
    best->table = pick(better, fit->table, best->table);
    UNROLLED
    for (int i = 0; i < 4; i++)
        best->steps[i] = pick(better, fit->steps[i], best->steps[i]);
}

static LANES_INLINE void fit_alpha(const struct alphas *block, struct alpha_fit *best)
{
    static const int16_t nudges[][2] = { { -1, 0 }, { 1, 0 },  { 0, -2 },
                                         { 0, 2 },  { 0, -1 }, { 0, 1 } }; /* Multiplier, base. */
    *best = (struct alpha_fit){ .loss = (ulanes){ 0 } + UINT16_MAX };
    ulanes range = (ulanes)(block->high - block->low);
    lanes both_ends = range == 255;
    for (int16_t table = 0; table < 16; table++) {
        struct alpha_fit fit;
        fit.table = all(table);
        UNROLLED
        for (int i = 0; i < 4; i++)
            fit.steps[i] = all(alpha_steps[table][i]);
        int span = alpha_steps[table][3] * 2 - 1;
        lanes nearest = (lanes)((range * (uint16_t)(2048 / span) + 1024) >> 11);
        fit.multiplier = pick(both_ends, all((254 + span) / span), nearest);
        fit.base = (block->low + block->high + greater(fit.multiplier, all(1))) >> 1;
        try_alpha_fit(block, &fit, best);
    }
    for (size_t i = 0; i < sizeof nudges / sizeof *nudges; i++) {
        struct alpha_fit fit = *best;
        fit.multiplier += nudges[i][0];
        fit.base += nudges[i][1];
        try_alpha_fit(block, &fit, best);
    }
}

static LANES_INLINE void index_alpha(const struct alphas *block, const struct alpha_fit *fit,
                                     ulanes *code)
{
    lanes levels[8]; /* Times eight, which leaves room for an index beneath a distance. */
    for (int i = 0; i < 4; i++) {
        lanes down = fit->multiplier * fit->steps[i];
        levels[i] = within(fit->base - down, 0, 255) << 3;
        levels[4 + i] = within(fit->base + down - fit->multiplier, 0, 255) << 3;
    }
    for (int n = 0; n < ETC_TEXELS; n++) {
        lanes nearest = all(INT16_MAX);
        UNROLLED
        for (int16_t i = 0; i < 8; i++)
            nearest = lesser(nearest, gap(block->texels[n] << 3, levels[i]) | i);
        code[1] = code[1] << 3 | code[2] >> 13;
        code[2] = code[2] << 3 | code[3] >> 13;
        code[3] = code[3] << 3 | (ulanes)(nearest & 7);
    }
}

static LANES_TARGET void search_alpha(struct etc_batch *batch)
{
    for (int first = 0; first < ETC_BATCH; first += LANES) {
        struct alphas block;
        block.low = all(255);
        block.high = all(0);
        for (int n = 0; n < ETC_TEXELS; n++) {
            lanes alpha = (lanes)(load_lanes(&batch->blue_alpha[n][first]) >> 8);
            block.texels[n] = alpha;
            block.partial[n] = (alpha > 0) & (alpha < 255) & 255;
            block.low = lesser(block.low, alpha);
            block.high = greater(block.high, alpha);
        }
        struct alpha_fit fit;
        fit_alpha(&block, &fit);
        ulanes code[ETC_WORDS] = { (ulanes)fit.base << 8 |
                                   (ulanes)(fit.multiplier << 4 | fit.table) };
        index_alpha(&block, &fit, code);
        store_code(batch, first, code);
    }
}

#endif
