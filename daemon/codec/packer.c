#include "codec/packer.h"

#include <assert.h>
#include <errno.h>
#include <isa-l/igzip_lib.h>
#include <libdeflate.h>
#include <stdlib.h>
#include <zlib.h>

#include "os/endian.h"

enum { OUTPUT_STEP = 64 * 1024 };

struct fastest {
    struct isal_zstream stream;
    _Alignas(16) uint8_t tables[ISAL_DEF_LVL2_DEFAULT];
};

struct packer {
    struct fastest *fastest; /* One of these two. */
    struct libdeflate_compressor *compressor;
    bool has_begun;
    uint32_t adler;
};

struct packer *packer_new(int level, struct error *err)
{
    struct packer *packer = calloc(1, sizeof *packer);
    if (packer && level == PACKER_FASTEST)
        packer->fastest = malloc(sizeof *packer->fastest);
    else if (packer)
        packer->compressor = libdeflate_alloc_compressor(level);
    if (packer && (packer->fastest || packer->compressor))
        return packer;
    free(packer);
    error_set(err, ENOMEM, "cannot compress");
    return NULL;
}

void packer_free(struct packer *packer)
{
    if (!packer)
        return;
    libdeflate_free_compressor(packer->compressor);
    free(packer->fastest);
    free(packer);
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
            return error_set(err, 0, "cannot compress: ISA-L gave error %d", status);
        out->size += OUTPUT_STEP - stream->avail_out;
    } while (stream->end_of_stream ? stream->internal_state.state != ZSTATE_END
                                   : stream->avail_in > 0);
    return true;
}

static bool add_fastest(struct packer *packer, struct bytes piece, bool is_last, struct buffer *out,
                        struct error *err)
{
    struct isal_zstream *stream = &packer->fastest->stream;
    size_t taken = 0;
    if (!packer->has_begun) {
        assert(piece.size >= PACKER_LEAST_PIECE);
        isal_deflate_init(stream);
        stream->level = 2;
        stream->level_buf = packer->fastest->tables;
        stream->level_buf_size = sizeof packer->fastest->tables;
        stream->gzip_flag = IGZIP_ZLIB;
        /* ISA-L 2.30's vector loop, when it is handed the start of a stream, hashes the stream's
         * address in place of data, and so gives other bytes from run to run. A flush of 4 to 16
         * bytes bypasses it. */
        stream->next_in = (uint8_t *)piece.data;
        stream->avail_in = taken = PACKER_LEAST_PIECE;
        stream->flush = SYNC_FLUSH;
        if (!deflate_input(stream, out, err))
            return false;
        stream->flush = NO_FLUSH;
    }
    stream->next_in = (uint8_t *)piece.data + taken;
    stream->avail_in = piece.size - taken;
    stream->end_of_stream = is_last;
    return deflate_input(stream, out, err);
}

/* libdeflate marks its last block as final. This takes the mark off what *out has from `start` on,
 * and fills up the last byte with an empty stored block. Only inflating finds a block's edges. */
static bool reopen(struct buffer *out, size_t start, struct error *err)
{
    enum { UNUSED_BITS = 63, IN_FINAL_BLOCK = 64, AT_EDGE = 128, BLOCK_HEADER_BITS = 3 };
    z_stream stream = { .next_in = out->data + start, .avail_in = out->size - start };
    uint8_t discarded[OUTPUT_STEP];
    size_t final = 0, end = 0; /* In bits. */
    int status = inflateInit2(&stream, -MAX_WBITS);
    while (status == Z_OK && !end) {
        stream.next_out = discarded;
        stream.avail_out = sizeof discarded;
        status = inflate(&stream, Z_BLOCK);
        size_t bit = 8 * (size_t)stream.total_in - (stream.data_type & UNUSED_BITS);
        if (stream.data_type & AT_EDGE)
            *(stream.data_type & IN_FINAL_BLOCK ? &end : &final) = bit;
    }
    inflateEnd(&stream);
    if (!end)
        return error_set(err, 0, "cannot compress: zlib gave error %d", status);

    out->data[start + final / 8] &= ~(1U << final % 8);
    size_t spare_bits = 8 * (out->size - start) - end;
    out->data[out->size - 1] &= 0xffU >> spare_bits;
    static const uint8_t empty_block[] = { 0, 0, 0, 0xff, 0xff };
    size_t skipped = spare_bits >= BLOCK_HEADER_BITS;
    return buffer_append(out, empty_block + skipped, sizeof empty_block - skipped, err);
}

static bool add_at_level(struct packer *packer, struct bytes piece, bool is_last,
                         struct buffer *out, struct error *err)
{
    static const uint8_t zlib_header[] = { 0x78, 0x9c };
    size_t room = libdeflate_deflate_compress_bound(packer->compressor, piece.size);
    if ((!packer->has_begun && !buffer_append(out, zlib_header, sizeof zlib_header, err)) ||
        !buffer_reserve(out, room, err))
        return false;
    size_t start = out->size;
    out->size += libdeflate_deflate_compress(packer->compressor, piece.data, piece.size,
                                             out->data + start, room);
    packer->adler =
        libdeflate_adler32(packer->has_begun ? packer->adler : 1, piece.data, piece.size);
    uint32_t trailer = big_endian_32(packer->adler);
    return is_last ? buffer_append(out, &trailer, sizeof trailer, err) : reopen(out, start, err);
}

bool packer_add(struct packer *packer, struct bytes piece, bool is_last, struct buffer *out,
                struct error *err)
{
    bool ok = (packer->fastest ? add_fastest : add_at_level)(packer, piece, is_last, out, err);
    packer->has_begun = !is_last;
    return ok;
}
