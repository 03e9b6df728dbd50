#include "codec/deflate.h"

#include <string.h>

#include "base/geometry.h"
#include "os/endian.h"

enum { MAIN_SYMBOLS = SYMBOL_DISTANCE, DISTANCE_SYMBOLS = SYMBOL_BITS - SYMBOL_DISTANCE };
enum { REPEAT_LAST = 16, FEW_ZEROS = 17, MANY_ZEROS = 18, HEADER_SYMBOLS = 19 };
enum { DYNAMIC_CODES = 2, LONGEST_HEADER_CODE = 7, MAX_HEADER_BYTES = 1024 };

/* One bit less than the format allows, so that a group of codes fits between flushes. */
enum { LONGEST_CODE = 14, GROUP = 4 };

struct writer {
    uint8_t *at;
    struct deflate_bits bits;
};

static inline void put_bits(struct writer *writer, uint64_t value, unsigned count)
{
    writer->bits.value |= value << writer->bits.count;
    writer->bits.count += count;
}

/* Makes room for 56 more. */
static inline void flush(struct writer *writer)
{
    uint64_t bytes = little_endian_64(writer->bits.value);
    memcpy(writer->at, &bytes, sizeof bytes);
    writer->at += writer->bits.count / 8;
    writer->bits.value >>= writer->bits.count & ~7U;
    writer->bits.count %= 8;
}

static void choose_codes(const uint16_t *symbols, size_t count, struct code *codes)
{
    /* Several tallies, since adding to the same counter twice in a row is slow. */
    uint32_t counts[GROUP][SYMBOL_COUNT] = { 0 };
    for (const uint16_t *at = symbols; at != symbols + count; at += GROUP) {
#pragma GCC unroll 4
        for (int i = 0; i < GROUP; i++)
            counts[i][at[i]]++;
    }
    for (int symbol = 0; symbol < SYMBOL_BITS; symbol++)
        for (int i = 1; i < GROUP; i++)
            counts[0][symbol] += counts[i][symbol];
    huffman_make(counts[0], MAIN_SYMBOLS, LONGEST_CODE, codes);
    huffman_make(counts[0] + SYMBOL_DISTANCE, DISTANCE_SYMBOLS, LONGEST_CODE,
                 codes + SYMBOL_DISTANCE);
    for (unsigned bits = 0; bits < 8; bits++)
        for (unsigned value = 0; value < 1U << bits; value++)
            codes[symbol_of_bits(value, bits)] = (struct code){ value, bits };
}

/* The length of one code, or of a run of them. */
struct run {
    uint8_t symbol, extra, extra_bits;
};

static size_t list_lengths(const struct code *codes, unsigned count, struct run *runs)
{
    struct run *next = runs;
    for (unsigned i = 0, same; i < count; i += same) {
        unsigned length = codes[i].length, most = MIN(length ? 6 : 138, count - i);
        for (same = 1; same < most && codes[i + same].length == length;)
            same++;
        if (same < 3 || (length && (i == 0 || codes[i - 1].length != length))) {
            same = 1;
            *next++ = (struct run){ .symbol = length };
        } else {
            *next++ = length      ? (struct run){ REPEAT_LAST, same - 3, 2 }
                      : same < 11 ? (struct run){ FEW_ZEROS, same - 3, 3 }
                                  : (struct run){ MANY_ZEROS, same - 11, 7 };
        }
    }
    return next - runs;
}

static void put_header(struct writer *writer, const struct code *codes, bool is_last)
{
    static const uint8_t order[HEADER_SYMBOLS] = { 16, 17, 18, 0, 8,  7, 9,  6, 10, 5,
                                                   11, 4,  12, 3, 13, 2, 14, 1, 15 };
    struct run runs[MAIN_SYMBOLS + DISTANCE_SYMBOLS];
    size_t count = list_lengths(codes, MAIN_SYMBOLS, runs);
    count += list_lengths(codes + SYMBOL_DISTANCE, DISTANCE_SYMBOLS, runs + count);
    uint32_t counts[HEADER_SYMBOLS] = { 0 };
    for (size_t i = 0; i < count; i++)
        counts[runs[i].symbol]++;
    struct code header_codes[HEADER_SYMBOLS];
    huffman_make(counts, HEADER_SYMBOLS, LONGEST_HEADER_CODE, header_codes);

    put_bits(writer, is_last, 1);
    put_bits(writer, DYNAMIC_CODES, 2);
    put_bits(writer, MAIN_SYMBOLS - SYMBOL_LENGTH, 5);
    put_bits(writer, DISTANCE_SYMBOLS - 1, 5);
    put_bits(writer, HEADER_SYMBOLS - 4, 4);
    for (int i = 0; i < HEADER_SYMBOLS; i++) {
        put_bits(writer, header_codes[order[i]].length, 3);
        flush(writer);
    }
    for (const struct run *run = runs; run != runs + count; run++) {
        put_bits(writer, header_codes[run->symbol].bits, header_codes[run->symbol].length);
        put_bits(writer, run->extra, run->extra_bits);
        flush(writer);
    }
}

/* By value, or each byte written might change the writer, which could not stay in registers. */
static struct writer put_symbols(struct writer writer, const struct code *codes,
                                 const uint16_t *symbols, size_t count)
{
    for (const uint16_t *at = symbols; at != symbols + count; at += GROUP) {
        uint64_t group = 0;
        unsigned length = 0;
#pragma GCC unroll 4
        for (int i = GROUP - 1; i >= 0; i--) {
            const struct code *code = &codes[at[i]];
            group = group << code->length | code->bits;
            length += code->length;
        }
        put_bits(&writer, group, length);
        flush(&writer);
    }
    return writer;
}

bool deflate_put_block(struct deflate_bits *waiting, uint16_t *symbols, size_t count, bool is_last,
                       struct buffer *out, struct error *err)
{
    symbols[count++] = SYMBOL_END;
    while (count % GROUP)
        symbols[count++] = symbol_of_bits(0, 0);
    if (!buffer_reserve(out, MAX_HEADER_BYTES + count * LONGEST_CODE / 8, err))
        return false;
    struct code codes[SYMBOL_COUNT];
    choose_codes(symbols, count, codes);
    struct writer writer = { out->data + out->size, *waiting };
    put_header(&writer, codes, is_last);
    writer = put_symbols(writer, codes, symbols, count);
    out->size = writer.at - out->data + (is_last && writer.bits.count);
    *waiting = writer.bits;
    return true;
}
