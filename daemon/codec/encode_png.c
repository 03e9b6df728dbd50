/* The Up filter on every row, and a quick search for repeats that steps by whole pixels: somewhat
 * larger than libpng's defaults, and many times as fast. The search is ours because a file's bytes
 * must be the same everywhere, and those of the fast libraries vary with the CPU or the version. */
#include <assert.h>
#include <errno.h>
#include <libdeflate.h>
#include <stdlib.h>

#include "codec/bands.h"
#include "codec/deflate.h"
#include "codec/png_chunks.h"
#include "os/endian.h"

enum { HASH_BITS = 14, PIXEL = 4, PAIR = 2 * PIXEL, SLACK = sizeof(byte16) };

struct deflater {
    uint16_t
        seen[1 << HASH_BITS]; /* For each hash, the low bits of its last place in the stream. */
    size_t done;              /* The bytes of the stream before this band. */
    uint32_t checksum;
    struct deflate_bits waiting;
    uint8_t *above;    /* The last row of the band before. */
    uint8_t *filtered; /* This band. The window lies before it, and SLACK may be read around. */
    uint16_t symbols[];
};

static void filter_band(uint8_t *out, const struct image *band, const uint8_t *above)
{
    size_t size = band->stride;
    for (int y = 0; y < band->height; y++, out += size) {
        const uint8_t *row = image_at(band, 0, y);
        *out++ = PNG_UP;
        size_t i = 0;
#pragma GCC unroll 4
        for (; i + 16 <= size; i += 16)
            *(byte16 *)(out + i) = *(const byte16 *)(row + i) - *(const byte16 *)(above + i);
        for (; i < size; i++)
            out[i] = row[i] - above[i];
        above = row;
    }
}

static inline uint64_t load_pair(const uint8_t *at)
{
    uint64_t pair;
    memcpy(&pair, at, sizeof pair);
    return little_endian_64(pair);
}

/* Lists up to a PAIR of literals, but writes a whole one. */
static inline uint16_t *list_literals(uint16_t *out, const uint8_t *at, size_t count)
{
    typedef uint16_t widened __attribute__((vector_size(2 * sizeof(byte16))));
    widened symbols = __builtin_convertvector(*(const byte16 *)at, widened);
    memcpy(out, &symbols, PAIR * sizeof *out);
    return out + count;
}

/* How many bytes are as `distance` before, up to `end`. The first PAIR is taken to be. */
static inline size_t match_length(const uint8_t *start, size_t distance, const uint8_t *end)
{
    const uint8_t *at = start + PAIR;
    for (; at < end; at += PAIR) {
        uint64_t difference = load_pair(at) ^ load_pair(at - distance);
        if (difference) {
            at += __builtin_ctzll(difference) / 8;
            break;
        }
    }
    return MIN(at, end) - start;
}

/* Notes that the pair is at this place in the stream, and gives a distance where it may be too. */
static inline size_t see(struct deflater *deflater, uint64_t pair, size_t place)
{
    uint16_t *seen = &deflater->seen[pair * 0x9e3779b97f4a7c15U >> (64 - HASH_BITS)];
    size_t distance = (place - *seen - 1) % DEFLATE_WINDOW + 1;
    *seen = place;
    return distance;
}

/* `origin` is the row's place in the stream. */
static uint16_t *list_row(struct deflater *deflater, uint16_t *out, const uint8_t *row,
                          size_t pitch, size_t origin)
{
    *out++ = *row;
    const uint8_t *at = row + 1, *literals = at, *end = row + pitch;
    while (at + PAIR <= end) {
        uint64_t pair = load_pair(at);
        size_t place = origin + (at - row), length;
        if (pair) {
            size_t distance = see(deflater, pair, place);
            if (load_pair(at - distance) != pair) {
                out = list_literals(out, at, PIXEL);
                at += PIXEL;
                continue;
            }
            length = match_length(at, distance, end);
            uint64_t before = load_pair(at - PAIR) ^ load_pair(at - PAIR - distance);
            size_t room = MIN((size_t)(at - literals), place - distance);
            size_t earlier = MIN((size_t)__builtin_clzll(before | 1) / 8, room);
            out = deflate_list_match(out - earlier, earlier + length, distance);
        } else {
            /* The commonest repeat by far, and cheapest at the nearest distance. */
            length = match_length(at, 1, end);
            size_t first_zero = at[-1] != 0;
            *out = 0;
            out = deflate_list_match(out + first_zero, length - first_zero, 1);
        }
        literals = at + length;
        at += (length + PIXEL - 1) / PIXEL * PIXEL;
        out = list_literals(out, literals, at - literals);
        see(deflater, load_pair(at - PIXEL), origin + (at - PIXEL - row));
    }
    return list_literals(out, at, end - at);
}

static bool put_band(struct deflater *deflater, const struct bands *bands, struct buffer *out,
                     struct error *err)
{
    const struct image *band = &bands->band;
    uint8_t *filtered = deflater->filtered;
    size_t pitch = band->stride + 1, size = pitch * band->height;
    assert(size <= DEFLATE_MAX_BLOCK);
    filter_band(filtered, band, deflater->above);
    memset(filtered + size, 0, SLACK);
    uint16_t *end = deflater->symbols;
    for (size_t row = 0; row < size; row += pitch)
        end = list_row(deflater, end, filtered + row, pitch, deflater->done + row);
    deflater->checksum = libdeflate_adler32(deflater->checksum, filtered, size);
    deflater->done += size;
    if (!bands_at_last(bands)) {
        memcpy(deflater->above, image_at(band, 0, band->height - 1), band->stride);
        memmove(filtered - DEFLATE_WINDOW, filtered + size - DEFLATE_WINDOW, DEFLATE_WINDOW);
    }
    return deflate_put_block(&deflater->waiting, deflater->symbols, end - deflater->symbols,
                             bands_at_last(bands), out, err);
}

static struct deflater *deflater_new(const struct image *band)
{
    size_t size = (band->stride + 1) * band->height, most_symbols = size + DEFLATE_SLACK;
    struct deflater *deflater = malloc(sizeof *deflater + most_symbols * sizeof(uint16_t) +
                                       band->stride + SLACK + DEFLATE_WINDOW + size + SLACK);
    if (!deflater)
        return NULL;
    memset(deflater, 0, sizeof *deflater);
    deflater->checksum = 1;
    deflater->above =
        memset(deflater->symbols + most_symbols, 0, band->stride + SLACK + DEFLATE_WINDOW);
    deflater->filtered = deflater->above + band->stride + SLACK + DEFLATE_WINDOW;
    return deflater;
}

static bool put_pixels(struct buffer *out, struct bands *bands, struct error *err)
{
    static const uint8_t zlib_header[] = { 0x78, 0x01 };
    struct deflater *deflater = deflater_new(&bands->band);
    if (!deflater)
        return error_set(err, ENOMEM, "cannot compress the PNG");
    size_t start = out->size;
    bool ok = png_begin_chunk(out, "IDAT", err) &&
              buffer_append(out, zlib_header, sizeof zlib_header, err);
    while (ok && bands_next(bands))
        ok = put_band(deflater, bands, out, err);
    uint32_t checksum = big_endian_32(deflater->checksum);
    free(deflater);
    return ok && buffer_append(out, &checksum, sizeof checksum, err) &&
           png_end_chunk(out, start, err);
}

bool encode_png(struct rows rows, struct buffer *out, struct error *err)
{
    struct bands bands;
    if (!bands_open(&bands, rows, err))
        return false;
    bool ok = png_put_header(out, rows.size, PNG_RGBA, err) && put_pixels(out, &bands, err) &&
              png_put_chunk(out, "IEND", (struct bytes){ 0 }, err);
    bands_close(&bands);
    return ok;
}
