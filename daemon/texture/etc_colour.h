/* The search for ETC1 colour blocks, which ETC2 reads the same way.
 *
 * Both ways of halving a block are tried. A half's base is its mean colour, as it is or moved to
 * the middle of its range, which suits edges. Its table is the best of three near its contrast.
 * Errors are measured after clamping, as the GPU will show them: outlines, highlights and pure
 * colours gain much from steps that overshoot. */
#ifndef TEXTURE_ETC_COLOUR_H
#define TEXTURE_ETC_COLOUR_H
#include "texture/etc_lanes.h"

struct colour {
    lanes channel[3];
};

/* A sum of squares needs more than 16 bits, so it is kept twice: exact until it saturates, and in
 * sixteenths. */
struct loss {
    ulanes exact, coarse;
};

struct half {
    struct colour base;
    lanes table;
    struct loss loss;
};

struct halving {
    struct half halves[2];
    lanes differential, fields[3]; /* The byte that holds both bases, for each channel. */
};

/* The texels of each half: side by side, then one above the other. */
static const uint8_t half_texels[2][2][8] = {
    { { 0, 1, 2, 3, 4, 5, 6, 7 }, { 8, 9, 10, 11, 12, 13, 14, 15 } },
    { { 0, 1, 4, 5, 8, 9, 12, 13 }, { 2, 3, 6, 7, 10, 11, 14, 15 } },
};

static LANES_INLINE lanes loses_less(struct loss a, struct loss b)
{
    return pick(lesser_unsigned(a.exact, b.exact) == UINT16_MAX, a.coarse < b.coarse,
                a.exact < b.exact);
}

static LANES_INLINE struct loss pick_loss(lanes where, struct loss yes, struct loss no)
{
    return (struct loss){ pick_unsigned(where, yes.exact, no.exact),
                          pick_unsigned(where, yes.coarse, no.coarse) };
}

static LANES_INLINE struct loss total_loss(const struct halving *halving)
{
    struct loss a = halving->halves[0].loss, b = halving->halves[1].loss;
    return (struct loss){ add_saturating(a.exact, b.exact), a.coarse + b.coarse };
}

static LANES_INLINE lanes brightness(const struct colour *colour)
{
    return colour->channel[0] + colour->channel[1] + colour->channel[2];
}

static LANES_INLINE ulanes distance(const struct colour *a, const struct colour *b)
{
    return add_saturating(add_saturating(square(a->channel[0] - b->channel[0]),
                                         square(a->channel[1] - b->channel[1])),
                          square(a->channel[2] - b->channel[2]));
}

/* The four colours that a half can show, by index. */
static LANES_INLINE void make_palette(const struct colour *base, lanes table, struct colour *out)
{
    lanes steps[2] = { all(etc_steps[0][0]), all(etc_steps[0][1]) };
    UNROLLED
    for (int16_t t = 1; t < 8; t++) {
        steps[0] += (table >= t) & all(etc_steps[t][0] - etc_steps[t - 1][0]);
        steps[1] += (table >= t) & all(etc_steps[t][1] - etc_steps[t - 1][1]);
    }
    UNROLLED
    for (int i = 0; i < 6; i++) {
        int large = i / 3, c = i % 3;
        out[large].channel[c] = lesser(base->channel[c] + steps[large], all(255));
        out[2 + large].channel[c] = greater(base->channel[c] - steps[large], all(0));
    }
}

static LANES_INLINE struct loss table_loss(const struct colour *texels, const uint8_t *members,
                                           const struct colour *base, lanes table)
{
    struct colour palette[4];
    struct loss loss = { 0 };
    make_palette(base, table, palette);
    for (int i = 0; i < 8; i++) {
        const struct colour *texel = &texels[members[i]];
        ulanes least = lesser_unsigned(
            lesser_unsigned(distance(texel, &palette[0]), distance(texel, &palette[1])),
            lesser_unsigned(distance(texel, &palette[2]), distance(texel, &palette[3])));
        loss.exact = add_saturating(loss.exact, least);
        loss.coarse += least >> 4;
    }
    return loss;
}

static LANES_TARGET void choose_table(const struct colour *texels, const uint8_t *members,
                                      struct half *half)
{
    lanes centre = brightness(&half->base), reach = all(0);
    for (int i = 0; i < 8; i++)
        reach = greater(reach, gap(brightness(&texels[members[i]]), centre));

    /* The middle one of the three is the table whose large step is nearest the farthest texel. */
    lanes first = all(0);
    UNROLLED
    for (int t = 1; t < 6; t++)
        first -= reach > all((etc_steps[t][1] + etc_steps[t + 1][1]) * 3 / 2);

    half->table = first;
    half->loss = table_loss(texels, members, &half->base, first);
    for (int16_t i = 1; i < 3; i++) {
        struct loss loss = table_loss(texels, members, &half->base, first + i);
        lanes better = loses_less(loss, half->loss);
        half->table = pick(better, first + i, half->table);
        half->loss = pick_loss(better, loss, half->loss);
    }
}

/* The mean of eight texels, from their sum, on a scale of 0 to `top`. */
static LANES_INLINE lanes quantise_mean(lanes sum, uint16_t top)
{
    ulanes scaled = (ulanes)within(sum, 0, 8 * 255) * top + 1020;
    return (lanes)((scaled + (scaled >> 8)) >> 11);
}

/* What to add to each channel's sum to centre a half between its darkest and lightest texels. */
static LANES_INLINE lanes shift_to_middle(const struct colour *texels, const uint8_t *members)
{
    lanes low = all(INT16_MAX), high = all(0), sum = all(0);
    for (int i = 0; i < 8; i++) {
        lanes value = brightness(&texels[members[i]]);
        low = lesser(low, value);
        high = greater(high, value);
        sum += value;
    }
    return ((low + high) * 4 - sum) / 3;
}

/* Five bits each if the bases are close enough to be stored as a difference, else four. */
static LANES_INLINE void choose_bases(const struct colour *texels, int flip, bool centred,
                                      struct halving *out)
{
    lanes fine[3][2], rough[3][2], shifts[2];
    for (int h = 0; h < 2; h++)
        shifts[h] = centred ? shift_to_middle(texels, half_texels[flip][h]) : all(0);
    out->differential = all(-1);
    for (int c = 0; c < 3; c++) {
        for (int h = 0; h < 2; h++) {
            lanes sum = shifts[h];
            UNROLLED
            for (int i = 0; i < 8; i++)
                sum += texels[half_texels[flip][h][i]].channel[c];
            fine[c][h] = quantise_mean(sum, 31);
            rough[c][h] = quantise_mean(sum, 15);
        }
        lanes delta = fine[c][1] - fine[c][0];
        out->differential &= delta == within(delta, -4, 3);
    }
    for (int c = 0; c < 3; c++) {
        out->fields[c] = pick(out->differential, fine[c][0] << 3 | ((fine[c][1] - fine[c][0]) & 7),
                              rough[c][0] << 4 | rough[c][1]);
        for (int h = 0; h < 2; h++)
            out->halves[h].base.channel[c] =
                pick(out->differential, fine[c][h] << 3 | fine[c][h] >> 2, rough[c][h] * 17);
    }
}

static LANES_TARGET void try_halving(const struct colour *texels, int flip, bool centred,
                                     struct halving *out)
{
    choose_bases(texels, flip, centred, out);
    for (int h = 0; h < 2; h++)
        choose_table(texels, half_texels[flip][h], &out->halves[h]);
}

static LANES_INLINE void keep_better(struct halving *best, const struct halving *other)
{
    lanes better = loses_less(total_loss(other), total_loss(best));
    best->differential = pick(better, other->differential, best->differential);
    for (int c = 0; c < 3; c++)
        best->fields[c] = pick(better, other->fields[c], best->fields[c]);
    for (int h = 0; h < 2; h++) {
        struct half *to = &best->halves[h];
        const struct half *from = &other->halves[h];
        for (int c = 0; c < 3; c++)
            to->base.channel[c] = pick(better, from->base.channel[c], to->base.channel[c]);
        to->table = pick(better, from->table, to->table);
        to->loss = pick_loss(better, from->loss, to->loss);
    }
}

/* Adds one half's indices to the last two words of the code, and returns its table. */
static LANES_INLINE lanes index_half(const struct colour *texels, const struct halving *ways,
                                     lanes flipped, int h, ulanes *code)
{
    const struct half *beside = &ways[0].halves[h], *above = &ways[1].halves[h];
    lanes table = pick(flipped, above->table, beside->table);
    struct colour base, palette[4];
    UNROLLED
    for (int c = 0; c < 3; c++)
        base.channel[c] = pick(flipped, above->base.channel[c], beside->base.channel[c]);
    make_palette(&base, table, palette);

    UNROLLED
    for (int i = 0; i < 8; i++) {
        int n = half_texels[0][h][i], n_flipped = half_texels[1][h][i];
        struct colour texel;
        UNROLLED
        for (int c = 0; c < 3; c++)
            texel.channel[c] = pick(flipped, texels[n_flipped].channel[c], texels[n].channel[c]);
        ulanes light = distance(&texel, &palette[0]), dark = distance(&texel, &palette[2]);
        ulanes lighter = lesser_unsigned(light, distance(&texel, &palette[1]));
        ulanes darker = lesser_unsigned(dark, distance(&texel, &palette[3]));
        lanes up = lighter <= darker, small = pick(up, lighter == light, darker == dark);
        lanes bit = pick(flipped, all((int16_t)(1 << n_flipped)), all((int16_t)(1 << n)));
        code[2] |= (ulanes)(~up & bit);
        code[3] |= (ulanes)(~small & bit);
    }
    return table;
}

static LANES_TARGET void search_colour(struct etc_batch *batch)
{
    for (int first = 0; first < ETC_BATCH; first += LANES) {
        struct colour texels[ETC_TEXELS];
        for (int n = 0; n < ETC_TEXELS; n++) {
            ulanes red_green = load_lanes(&batch->red_green[n][first]);
            texels[n].channel[0] = (lanes)(red_green & 255);
            texels[n].channel[1] = (lanes)(red_green >> 8);
            texels[n].channel[2] = (lanes)(load_lanes(&batch->blue_alpha[n][first]) & 255);
        }
        struct halving ways[2], centred;
        for (int flip = 0; flip < 2; flip++) {
            try_halving(texels, flip, false, &ways[flip]);
            try_halving(texels, flip, true, &centred);
            keep_better(&ways[flip], &centred);
        }
        lanes flipped = loses_less(total_loss(&ways[1]), total_loss(&ways[0]));

        ulanes code[ETC_WORDS] = { 0 }, fields[3];
        lanes modes = pick(flipped, (ways[1].differential & 2) | 1, ways[0].differential & 2);
        modes |= index_half(texels, ways, flipped, 0, code) << 5;
        modes |= index_half(texels, ways, flipped, 1, code) << 2;
        for (int c = 0; c < 3; c++)
            fields[c] = (ulanes)pick(flipped, ways[1].fields[c], ways[0].fields[c]);
        code[0] = fields[0] << 8 | fields[1];
        code[1] = fields[2] << 8 | (ulanes)modes;
        store_code(batch, first, code);
    }
}

#endif
