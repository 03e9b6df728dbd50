/* Prefix codes as deflate has them (RFC 1951, 3.2.2). Private to codec/. */
#ifndef CODEC_HUFFMAN_H
#define CODEC_HUFFMAN_H
#include <stdint.h>

enum { HUFFMAN_MAX_SYMBOLS = 286, HUFFMAN_COUNT_BITS = 18 };

struct code {
    uint16_t bits; /* The first to be sent is the lowest. */
    uint16_t length;
};

/* A complete code for the symbols that occur, with none longer than `longest`. Each count is below
 * 1 << HUFFMAN_COUNT_BITS. */
void huffman_make(const uint32_t *counts, int symbol_count, int longest, struct code *codes);

#endif
