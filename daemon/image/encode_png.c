/* The Up filter on every row, and ISA-L's deflate: somewhat larger than libpng's defaults, and many
 * times as fast. */
#include <endian.h>
#include <errno.h>
#include <isa-l/igzip_lib.h>
#include <libdeflate.h>
#include <stdlib.h>

#include "image/bands.h"
#include "image/png_file.h"

enum { OUTPUT_STEP = 64 * 1024, FIRST_PIXEL_BYTES = 1 + 4 };

struct deflater {
    struct isal_zstream stream;
    _Alignas(16) uint8_t tables[ISAL_DEF_LVL2_DEFAULT];
    uint8_t rows[]; /* The last row of the band before, then a filtered band. */
};

static void put_number(uint8_t *at, size_t number)
{
    uint32_t big_endian = htobe32((uint32_t)number);
    memcpy(at, &big_endian, sizeof big_endian);
}

static bool begin_chunk(struct buffer *out, const char *type, struct error *err)
{
    return buffer_append(out, (const uint8_t[4]){ 0 }, 4, err) && buffer_append(out, type, 4, err);
}

static bool end_chunk(struct buffer *out, size_t start, struct error *err)
{
    size_t size = out->size - start - 8;
    uint8_t crc[4];
    put_number(out->data + start, size);
    put_number(crc, libdeflate_crc32(0, out->data + start + 4, size + 4));
    return buffer_append(out, crc, sizeof crc, err);
}

static bool put_chunk(struct buffer *out, const char *type, struct bytes body, struct error *err)
{
    size_t start = out->size;
    return begin_chunk(out, type, err) && buffer_append(out, body.data, body.size, err) &&
           end_chunk(out, start, err);
}

static bool put_header(struct buffer *out, struct size size, struct error *err)
{
    uint8_t header[PNG_HEADER_SIZE] = { [8] = 8, [9] = PNG_RGBA };
    put_number(header, size.width);
    put_number(header + 4, size.height);
    return buffer_append(out, PNG_SIGNATURE, PNG_SIGNATURE_SIZE, err) &&
           put_chunk(out, "IHDR", (struct bytes){ header, sizeof header }, err);
}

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
    bool ok = begin_chunk(out, "IDAT", err);
    while (ok && bands_next(bands)) {
        filter_band(filtered, band, above);
        memcpy(above, image_at(band, 0, band->height - 1), stride);
        stream->next_in = filtered;
        stream->avail_in = (stride + 1) * band->height;
        if (stream->total_in == 0)
            ok = deflate_first_pixel(stream, out, err);
        stream->end_of_stream = bands_at_last(bands);
        ok = ok && deflate_input(stream, out, err);
    }
    free(deflater);
    return ok && end_chunk(out, start, err);
}

bool encode_png(struct rows rows, struct buffer *out, struct error *err)
{
    struct bands bands;
    if (!bands_open(&bands, rows, err))
        return false;
    bool ok = put_header(out, rows.size, err) && put_pixels(out, &bands, err) &&
              put_chunk(out, "IEND", (struct bytes){ 0 }, err);
    bands_close(&bands);
    return ok;
}
