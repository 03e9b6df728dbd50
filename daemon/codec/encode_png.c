/* The Up filter on every row, and a quick deflate: somewhat larger than libpng's defaults, and many
 * times as fast. */
#include <errno.h>
#include <isa-l/igzip_lib.h>
#include <libdeflate.h>
#include <stdlib.h>

#include "codec/bands.h"
#include "codec/png_chunks.h"

enum { OUTPUT_STEP = 64 * 1024, FIRST_PIXEL_BYTES = 1 + 4, PORTABLE_LEVEL = 1 };

struct deflater {
    struct isal_zstream stream;
    _Alignas(16) uint8_t tables[ISAL_DEF_LVL2_DEFAULT];
    uint8_t rows[]; /* The last row of the band before, then a filtered band. */
};

/* `last_row` is that of the band before, and becomes this one's. */
static void filter_band(uint8_t *out, const struct image *band, uint8_t *last_row)
{
    const uint8_t *above = last_row;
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
    memcpy(last_row, above, size);
}

static bool deflate_input(struct isal_zstream *stream, struct buffer *out, struct error *err)
{
    do {
        /* Always the same room, so that the bytes cannot depend on the buffer's history. */
        if (!buffer_reserve(out, OUTPUT_STEP, err))
            return false;
        stream->next_out = out->data + out->size;
        stream->avail_out = OUTPUT_STEP;
        int status = isal_deflate(stream);
        if (status != COMP_OK)
            return error_set(err, 0, "cannot compress the PNG: ISA-L gave error %d", status);
        out->size += OUTPUT_STEP - stream->avail_out;
    } while (stream->end_of_stream ? stream->internal_state.state != ZSTATE_END
                                   : stream->avail_in > 0);
    return true;
}

/* ISA-L 2.30's vector loop, when it is handed the start of a stream, hashes the stream's address in
 * place of data, and so gives other bytes from run to run. A flush of 4 to 16 bytes bypasses it. */
static bool deflate_first_pixel(struct isal_zstream *stream, struct buffer *out, struct error *err)
{
    uint32_t rest = stream->avail_in - FIRST_PIXEL_BYTES;
    stream->avail_in = FIRST_PIXEL_BYTES;
    stream->flush = SYNC_FLUSH;
    bool ok = deflate_input(stream, out, err);
    stream->avail_in = rest;
    stream->flush = NO_FLUSH;
    return ok;
}

static bool put_pixels(struct buffer *out, struct bands *bands, struct error *err)
{
    const struct image *band = &bands->band;
    size_t stride = band->stride;
    struct deflater *deflater = malloc(sizeof *deflater + stride + (stride + 1) * band->height);
    if (!deflater)
        return error_set(err, ENOMEM, "cannot compress the PNG");
    struct isal_zstream *stream = &deflater->stream;
    isal_deflate_init(stream);
    stream->level = 2;
    stream->level_buf = deflater->tables;
    stream->level_buf_size = sizeof deflater->tables;
    stream->gzip_flag = IGZIP_ZLIB;
    uint8_t *above = memset(deflater->rows, 0, stride);
    uint8_t *filtered = above + stride;

    size_t start = out->size;
    bool ok = png_begin_chunk(out, "IDAT", err);
    while (ok && bands_next(bands)) {
        filter_band(filtered, band, above);
        stream->next_in = filtered;
        stream->avail_in = (stride + 1) * band->height;
        if (stream->total_in == 0)
            ok = deflate_first_pixel(stream, out, err);
        stream->end_of_stream = bands_at_last(bands);
        ok = ok && deflate_input(stream, out, err);
    }
    free(deflater);
    return ok && png_end_chunk(out, start, err);
}

/* libdeflate takes no stream, so all the rows are filtered first. */
static bool put_pixels_portably(struct buffer *out, struct bands *bands, struct error *err)
{
    const struct image *band = &bands->band;
    size_t stride = band->stride, size = (stride + 1) * bands->rows.size.height;
    size_t room = libdeflate_zlib_compress_bound(NULL, size), start = out->size;
    uint8_t *above = calloc(stride + size, 1);
    struct libdeflate_compressor *packer = libdeflate_alloc_compressor(PORTABLE_LEVEL);
    bool ok = above && packer;
    if (!ok)
        error_set(err, ENOMEM, "cannot compress the PNG");
    ok = ok && png_begin_chunk(out, "IDAT", err) && buffer_reserve(out, room, err);
    if (ok) {
        uint8_t *filtered = above + stride;
        for (uint8_t *next = filtered; bands_next(bands); next += (stride + 1) * band->height)
            filter_band(next, band, above);
        out->size += libdeflate_zlib_compress(packer, filtered, size, out->data + out->size, room);
    }
    libdeflate_free_compressor(packer);
    free(above);
    return ok && png_end_chunk(out, start, err);
}

static bool encode(struct rows rows, bool (*put)(struct buffer *, struct bands *, struct error *),
                   struct buffer *out, struct error *err)
{
    struct bands bands;
    if (!bands_open(&bands, rows, err))
        return false;
    bool ok = png_put_header(out, rows.size, PNG_RGBA, err) && put(out, &bands, err) &&
              png_put_chunk(out, "IEND", (struct bytes){ 0 }, err);
    bands_close(&bands);
    return ok;
}

bool encode_png(struct rows rows, struct buffer *out, struct error *err)
{
    return encode(rows, put_pixels, out, err);
}

bool encode_png_portably(struct rows rows, struct buffer *out, struct error *err)
{
    return encode(rows, put_pixels_portably, out, err);
}
