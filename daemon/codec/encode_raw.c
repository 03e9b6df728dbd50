#include <errno.h>
#include <zstd.h>

#include "codec/bands.h"

enum { LEVEL = 1 };

static bool compress_band(ZSTD_CCtx *packer, const struct bands *bands, struct buffer *out,
                          struct error *err)
{
    ZSTD_inBuffer input = { bands->band.pixels, bands->band.stride * bands->band.height, 0 };
    bool last = bands_at_last(bands);
    size_t unflushed;
    do {
        if (!buffer_reserve(out, ZSTD_compressBound(input.size), err))
            return false;
        ZSTD_outBuffer output = { out->data, out->capacity, out->size };
        unflushed =
            ZSTD_compressStream2(packer, &output, &input, last ? ZSTD_e_end : ZSTD_e_continue);
        if (ZSTD_isError(unflushed))
            return error_set(err, 0, "cannot compress the texels: %s",
                             ZSTD_getErrorName(unflushed));
        out->size = output.pos;
    } while (last ? unflushed > 0 : input.pos < input.size);
    return true;
}

bool encode_raw(struct rows rows, struct buffer *out, struct error *err)
{
    struct bands bands;
    if (!bands_open(&bands, rows, err))
        return false;
    ZSTD_CCtx *packer = ZSTD_createCCtx();
    bool ok = packer || error_set(err, ENOMEM, "cannot compress the texels");
    if (ok) {
        ZSTD_CCtx_setParameter(packer, ZSTD_c_compressionLevel, LEVEL);
        /* This also sizes zstd's tables, so that a small patch sets up little. */
        ZSTD_CCtx_setPledgedSrcSize(packer, bands.band.stride * rows.size.height);
    }
    while (ok && bands_next(&bands))
        ok = compress_band(packer, &bands, out, err);
    ZSTD_freeCCtx(packer);
    bands_close(&bands);
    return ok;
}
