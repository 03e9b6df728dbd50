#include "codec/huffman.h"

#include <assert.h>
#include <string.h>

#include "base/geometry.h"

enum { MAX_LENGTH = 15, DIGIT_BITS = HUFFMAN_COUNT_BITS / 2, DIGITS = 1 << DIGIT_BITS };

struct leaf {
    uint32_t count;
    int symbol;
};

/* One pass of a radix sort, which keeps ties in their order. */
static void sort_by_digit(struct leaf *out, const struct leaf *in, int count, int shift)
{
    uint16_t starts[DIGITS + 1] = { 0 };
    for (int i = 0; i < count; i++)
        starts[(in[i].count >> shift) % DIGITS + 1]++;
    for (int digit = 1; digit < DIGITS; digit++)
        starts[digit] += starts[digit - 1];
    for (int i = 0; i < count; i++)
        out[starts[(in[i].count >> shift) % DIGITS]++] = in[i];
}

/* The rarest first. A complete code needs two, so unused symbols make up for a lack. */
static int list_leaves(const uint32_t *counts, int symbol_count, struct leaf *leaves)
{
    int count = 0;
    for (int symbol = 0; symbol < symbol_count; symbol++) {
        assert(counts[symbol] >> HUFFMAN_COUNT_BITS == 0);
        if (counts[symbol])
            leaves[count++] = (struct leaf){ counts[symbol], symbol };
    }
    for (int symbol = 0; count < 2; symbol++)
        if (!counts[symbol])
            leaves[count++] = (struct leaf){ 0, symbol };
    struct leaf half_sorted[HUFFMAN_MAX_SYMBOLS];
    sort_by_digit(half_sorted, leaves, count, 0);
    sort_by_digit(leaves, half_sorted, count, DIGIT_BITS);
    return count;
}

/* Huffman's tree, with no leaf lighter than `least`. Gives the greatest depth. Branches are made in
 * the order of their weights, so the lightest node is the next leaf or the next branch. */
static int find_depths(const struct leaf *leaves, int count, uint32_t least, uint16_t *depths)
{
    uint32_t weights[2 * HUFFMAN_MAX_SYMBOLS] = { 0 };
    uint16_t parents[2 * HUFFMAN_MAX_SYMBOLS] = { 0 };
    for (int i = 0; i < count; i++)
        weights[i] = MAX(leaves[i].count, least);
    int root = 2 * count - 2;
    for (int made = count, leaf = 0, branch = count; made <= root; made++) {
        for (int side = 0; side < 2; side++) {
            bool is_leaf = leaf < count && (branch == made || weights[leaf] <= weights[branch]);
            int child = is_leaf ? leaf++ : branch++;
            weights[made] += weights[child];
            parents[child] = made;
        }
    }
    depths[root] = 0;
    for (int node = root - 1; node >= 0; node--)
        depths[node] = depths[parents[node]] + 1;
    return depths[0];
}

static uint16_t reversed(unsigned bits, int length)
{
    bits = (bits & 0x5555) << 1 | (bits >> 1 & 0x5555);
    bits = (bits & 0x3333) << 2 | (bits >> 2 & 0x3333);
    bits = (bits & 0x0f0f) << 4 | (bits >> 4 & 0x0f0f);
    return __builtin_bswap16(bits) >> (16 - length);
}

void huffman_make(const uint32_t *counts, int symbol_count, int longest, struct code *codes)
{
    assert(symbol_count <= HUFFMAN_MAX_SYMBOLS && longest <= MAX_LENGTH);
    struct leaf leaves[HUFFMAN_MAX_SYMBOLS];
    uint16_t depths[2 * HUFFMAN_MAX_SYMBOLS] = { 0 };
    int count = list_leaves(counts, symbol_count, leaves);
    /* Counting the rarest symbols as commoner flattens the tree, and wastes few bits. */
    uint32_t least = 1 + (leaves[count - 1].count >> longest);
    while (find_depths(leaves, count, least, depths) > longest)
        least *= 2;

    unsigned of_length[MAX_LENGTH + 1] = { 0 }, next[MAX_LENGTH + 1] = { 0 };
    memset(codes, 0, symbol_count * sizeof *codes);
    for (int i = 0; i < count; i++) {
        codes[leaves[i].symbol].length = depths[i];
        of_length[depths[i]]++;
    }
    for (int length = 1; length <= longest; length++)
        next[length] = (next[length - 1] + of_length[length - 1]) * 2;
    for (struct code *code = codes; code != codes + symbol_count; code++)
        if (code->length)
            code->bits = reversed(next[code->length]++, code->length);
}
