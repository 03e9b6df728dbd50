#include "source/psd/rows.h"

#include <assert.h>
#include <libdeflate.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "source/psd/cursor.h"

enum {
    BEST_RLE_RATIO = 64,
    MAX_INFLATED_MEBIBYTES = 2048,
};

static bool cut_off(struct error *err)
{
    return error_set(err, 0, "the PSD's pixels are cut off");
}

static bool damaged(struct error *err)
{
    return error_set(err, 0, "the PSD's pixels are damaged");
}

static uint64_t whole_size(const struct psd_rows *rows)
{
    return (uint64_t)rows->row_size * rows->size.height;
}

static bool find_starts(struct psd_rows *rows, size_t length_size, struct error *err)
{
    size_t count = rows->size.height;
    struct psd_cursor in = { .rest = rows->data };
    struct psd_cursor lengths = { .rest = psd_take(&in, (uint64_t)count * length_size) };
    rows->data = in.rest;
    if (in.is_short || whole_size(rows) / BEST_RLE_RATIO > rows->data.size)
        return cut_off(err);
    rows->starts = malloc((count + 1) * sizeof *rows->starts);
    rows->unpacked = malloc(rows->row_size);
    if (!rows->starts || !rows->unpacked)
        return error_set(err, ENOMEM, "cannot hold the PSD's rows");
    rows->starts[0] = 0;
    for (size_t y = 0; y < count; y++)
        rows->starts[y + 1] =
            rows->starts[y] + psd_take(&in, psd_number(&lengths, length_size)).size;
    return !in.is_short || cut_off(err);
}

bool psd_rows_open(struct psd_rows *rows, const struct psd *file, struct bytes stored,
                   struct size size, struct error *err)
{
    assert(size.width > 0 && size.height > 0);
    *rows = (struct psd_rows){ .depth = file->depth,
                               .size = size,
                               .row_size = ((size_t)size.width * file->depth + 7) / 8 };
    struct psd_cursor in = { .rest = stored };
    uint64_t compression = psd_number(&in, 2);
    rows->data = in.rest;
    if (compression > PSD_ZIP_PREDICTED)
        return damaged(err);
    rows->compression = compression;
    if (compression == PSD_RAW)
        return whole_size(rows) <= rows->data.size || cut_off(err);
    if (compression == PSD_RLE)
        return find_starts(rows, file->is_large ? 4 : 2, err);
    if (whole_size(rows) > MAX_INFLATED_MEBIBYTES * MEBIBYTE)
        return error_too_large(err, "the PSD's zipped pixels are past the limit of %d MiB",
                               MAX_INFLATED_MEBIBYTES);
    return whole_size(rows) / DEFLATE_BEST_RATIO <= rows->data.size || cut_off(err);
}

void psd_rows_close(struct psd_rows *rows)
{
    free(rows->starts);
    free(rows->unpacked);
    *rows = (struct psd_rows){ 0 };
}

static bool is_zipped(const struct psd_rows *rows)
{
    return rows->compression == PSD_ZIP || rows->compression == PSD_ZIP_PREDICTED;
}

static struct bytes stored_rows(const struct psd_rows *rows, size_t first, size_t count)
{
    assert(!is_zipped(rows) && first + count <= (size_t)rows->size.height);
    if (rows->compression == PSD_RAW)
        return (struct bytes){ rows->data.data + first * rows->row_size, count * rows->row_size };
    return (struct bytes){ rows->data.data + rows->starts[first],
                           rows->starts[first + count] - rows->starts[first] };
}

/* PackBits. What follows a full row is padding. */
static bool unpack(struct bytes packed, uint8_t *out, size_t size)
{
    const uint8_t *in = packed.data, *end = in + packed.size;
    while (size && end - in >= 2) {
        int code = *in++;
        if (code == 128)
            continue;
        size_t count = code < 128 ? code + 1 : 257 - code, stored = code < 128 ? count : 1;
        if (count > size || stored > (size_t)(end - in))
            return false;
        if (code < 128)
            memcpy(out, in, count);
        else
            memset(out, *in, count);
        in += stored;
        out += count;
        size -= count;
    }
    return size == 0;
}

/* Each sample of 16 bits, and otherwise each byte, is stored as its step from the one before. */
static void undo_prediction(uint8_t *row, size_t size, int depth)
{
    for (size_t i = 1; depth != 16 && i < size; i++)
        row[i] += row[i - 1];
    for (size_t i = 2; depth == 16 && i < size; i += 2) {
        int low = row[i + 1] + row[i - 1];
        row[i] += row[i - 2] + (low >> 8);
        row[i + 1] = (uint8_t)low;
    }
}

static bool inflate_all(struct psd_rows *rows, struct error *err)
{
    size_t size = whole_size(rows);
    uint8_t *all = malloc(size);
    if (!all)
        return error_set(err, ENOMEM, "cannot hold the PSD's rows");
    struct libdeflate_decompressor *inflater = libdeflate_alloc_decompressor();
    if (!inflater)
        out_of_memory();
    bool ok = libdeflate_zlib_decompress(inflater, rows->data.data, rows->data.size, all, size,
                                         NULL) == LIBDEFLATE_SUCCESS;
    libdeflate_free_decompressor(inflater);
    if (!ok) {
        free(all);
        return damaged(err);
    }
    for (size_t at = 0; rows->compression == PSD_ZIP_PREDICTED && at < size; at += rows->row_size)
        undo_prediction(all + at, rows->row_size, rows->depth);
    rows->unpacked = all;
    return true;
}

/* NULL on failure. */
static const uint8_t *row_at(struct psd_rows *rows, int y, struct error *err)
{
    if (is_zipped(rows))
        return rows->unpacked || inflate_all(rows, err) ? rows->unpacked + y * rows->row_size
                                                        : NULL;
    struct bytes stored = stored_rows(rows, y, 1);
    if (rows->compression == PSD_RAW)
        return stored.data;
    return unpack(stored, rows->unpacked, rows->row_size) || damaged(err) ? rows->unpacked : NULL;
}

/* Its four bytes are `step` apart. What is brighter than white is cut to that. */
static uint16_t sample_of_float(const uint8_t *at, size_t step)
{
    uint32_t bits = (uint32_t)at[0] << 24 | at[step] << 16 | at[2 * step] << 8 | at[3 * step];
    float value;
    memcpy(&value, &bits, sizeof value);
    return value >= 1 ? UINT16_MAX : value > 0 ? (uint16_t)lroundf(value * UINT16_MAX) : 0;
}

bool psd_rows_read(struct psd_rows *rows, int x, int y, int count, uint16_t *samples,
                   struct error *err)
{
    assert(x >= 0 && x + count <= rows->size.width && y >= 0 && y < rows->size.height);
    const uint8_t *row = row_at(rows, y, err);
    if (!row)
        return false;
    size_t end = (size_t)x + count;
    if (rows->depth == 1) {
        for (size_t i = x; i < end; i++)
            *samples++ = row[i / 8] << i % 8 & 0x80 ? 0 : UINT16_MAX;
    } else if (rows->depth == 8) {
        for (size_t i = x; i < end; i++)
            *samples++ = row[i] * 257;
    } else if (rows->depth == 16) {
        for (size_t i = x; i < end; i++)
            *samples++ = row[2 * i] << 8 | row[2 * i + 1];
    } else {
        /* Prediction puts the first bytes of all a row's floats first. */
        bool is_split = rows->compression == PSD_ZIP_PREDICTED;
        for (size_t i = x; i < end; i++)
            *samples++ = is_split ? sample_of_float(row + i, rows->size.width)
                                  : sample_of_float(row + 4 * i, 1);
    }
    return true;
}

struct digest psd_rows_digest(struct psd_rows *rows, int first, int count)
{
    struct digest digest;
    if (is_zipped(rows)) {
        if (digest_equal(rows->digest, (struct digest){ 0 }))
            rows->digest = digest_of(rows->data.data, rows->data.size);
        digest = rows->digest;
    } else {
        struct bytes stored = stored_rows(rows, first, count);
        digest = digest_of(stored.data, stored.size);
        /* Where each row ends is part of it, since a row may be padded. */
        for (int y = first; rows->starts && y < first + count; y++)
            digest.low = digest.low * 31 + (rows->starts[y + 1] - rows->starts[y]);
    }
    digest_mix(&digest, (struct digest){ rows->compression, rows->row_size });
    return digest;
}
