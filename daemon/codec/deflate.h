/* Writes deflate's blocks (RFC 1951) from the literals and matches that the caller has found.
 * Private to codec/.
 *
 * A block is first a list of symbols from one alphabet, in which even the bits that follow a length
 * or a distance are symbols. Counting and writing them are then loops with nothing to mispredict.
 */
#ifndef CODEC_DEFLATE_H
#define CODEC_DEFLATE_H
#include "base/buffer.h"
#include "codec/huffman.h"

enum { DEFLATE_WINDOW = 32768, DEFLATE_MIN_MATCH = 3, DEFLATE_MAX_MATCH = 258 };

/* The most bytes that a block may stand for, and the room that its list needs after its end. */
enum { DEFLATE_MAX_BLOCK = (1 << HUFFMAN_COUNT_BITS) - 1, DEFLATE_SLACK = 8 };

/* A literal is its own symbol. From SYMBOL_BITS on, 1 << n | value stands for n bits, up to 7. */
enum {
    SYMBOL_END = 256,
    SYMBOL_LENGTH = 257,
    SYMBOL_LONGEST = 285,
    SYMBOL_DISTANCE = 286,
    SYMBOL_BITS = 316,
    SYMBOL_COUNT = SYMBOL_BITS + 256
};

static inline uint16_t symbol_of_bits(unsigned value, unsigned count)
{
    return SYMBOL_BITS + (1U << count | (value & ((1U << count) - 1)));
}

/* Lengths and distances both go in ranges that double after each 1 << `fine` symbols. */
static inline unsigned bits_after_range(unsigned value, unsigned fine)
{
    return 31 - __builtin_clz(value >> fine | 1);
}

/* Lists a match of any length from DEFLATE_MIN_MATCH up, and gives the list's new end. From 5 bytes
 * up, it takes no more symbols than its bytes would. */
static inline uint16_t *deflate_list_match(uint16_t *out, size_t length, size_t distance)
{
    unsigned back = distance - 1, back_bits = bits_after_range(back, 1), low_bits = back_bits / 2;
    const uint16_t where[] = { SYMBOL_DISTANCE + 2 * back_bits + (back >> back_bits),
                               symbol_of_bits(back, low_bits),
                               symbol_of_bits(back >> low_bits, back_bits - low_bits) };
    do {
        if (length == DEFLATE_MAX_MATCH || length >= DEFLATE_MAX_MATCH + DEFLATE_MIN_MATCH) {
            *out++ = SYMBOL_LONGEST;
            length -= DEFLATE_MAX_MATCH;
        } else {
            size_t left = length < DEFLATE_MAX_MATCH ? 0 : DEFLATE_MIN_MATCH;
            unsigned over = length - left - DEFLATE_MIN_MATCH, bits = bits_after_range(over, 2);
            *out++ = SYMBOL_LENGTH + 4 * bits + (over >> bits);
            *out++ = symbol_of_bits(over, bits);
            length = left;
        }
        out[0] = where[0];
        out[1] = where[1];
        out[2] = where[2];
        out += back_bits ? 3 : 1;
    } while (length);
    return out;
}

/* The bits that wait for their byte to be filled. All zero before the first block. */
struct deflate_bits {
    uint64_t value;
    unsigned count;
};

/* Adds the end of the block to the list. The last block fills its last byte. */
bool deflate_put_block(struct deflate_bits *waiting, uint16_t *symbols, size_t count, bool is_last,
                       struct buffer *out, struct error *err);

#endif
