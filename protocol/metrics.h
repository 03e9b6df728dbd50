/* A bitmap font's metrics, as the daemon hands them to a client, which searches them where they
 * lie. They are a header, the glyphs and the kernings. Every field is a little-endian 32-bit word.
 * Lengths are IEEE floats in the pixels of the artist's font, so they are alike in every profile.
 * Records are sorted by their code points; of two with the same, the later counts. */
#ifndef PROTOCOL_METRICS_H
#define PROTOCOL_METRICS_H
#include <stdint.h>
#include <string.h>

#define METRICS_EXTENSION ".metrics"
#define METRICS_SIGNATURE UINT32_C(0x314d4641) /* "AFM1" */
#define METRICS_STAND_IN UINT32_MAX            /* The code of BMFont's glyph for what it lacks. */

enum { METRICS_WORD = 4 };

enum {
    METRICS_MAGIC,
    METRICS_GLYPH_COUNT,
    METRICS_KERNING_COUNT,
    METRICS_IS_PACKED, /* Its glyphs share texels, each in a channel of its own. */
    METRICS_LINE_HEIGHT,
    METRICS_BASE,
    METRICS_TEXEL_WIDTH, /* The length that one texel of its pages covers. */
    METRICS_TEXEL_HEIGHT,
    METRICS_HEADER_WORDS
};

enum {
    METRICS_CODE,
    METRICS_PAGE,   /* An index into the manifest's "pages". */
    METRICS_CORNER, /* In texels: x in the low half, and y in the high. */
    METRICS_SIZE,   /* Likewise. */
    METRICS_LEFT,   /* From the pen. */
    METRICS_TOP,    /* From the top of the line. */
    METRICS_ADVANCE,
    METRICS_GLYPH_WORDS
};

enum { METRICS_FIRST, METRICS_SECOND, METRICS_AMOUNT, METRICS_KERNING_WORDS };

static inline uint64_t metrics_size(uint64_t glyph_count, uint64_t kerning_count)
{
    return METRICS_WORD * (METRICS_HEADER_WORDS + glyph_count * METRICS_GLYPH_WORDS +
                           kerning_count * METRICS_KERNING_WORDS);
}

static inline uint32_t metrics_word(const uint8_t *record, size_t field)
{
    const uint8_t *at = record + METRICS_WORD * field;
    return at[0] | (uint32_t)at[1] << 8 | (uint32_t)at[2] << 16 | (uint32_t)at[3] << 24;
}

static inline float metrics_length(const uint8_t *record, size_t field)
{
    uint32_t word = metrics_word(record, field);
    float length;
    memcpy(&length, &word, sizeof length);
    return length;
}

#endif
