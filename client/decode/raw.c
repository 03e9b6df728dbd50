#include "client/decode/raw.h"

#include "client/io/text.h"

#ifdef ATLASD_NO_NETWORK
void atlasd_decoder_free(struct decoder *decoder)
{
    (void)decoder;
}

const char *atlasd_raw_decode(struct decoder *decoder, const void *data, size_t size,
                              size_t expected, void *pixels)
{
    (void)decoder, (void)data, (void)size, (void)expected, (void)pixels;
    return "it is neither a PNG, a JPEG nor a texture file";
}
#else
#include <zstd.h>

void atlasd_decoder_free(struct decoder *decoder)
{
    ZSTD_freeDCtx(decoder->zstd);
}

const char *atlasd_raw_decode(struct decoder *decoder, const void *data, size_t size,
                              size_t expected, void *pixels)
{
    unsigned long long stated = ZSTD_getFrameContentSize(data, size);
    if (stated == ZSTD_CONTENTSIZE_ERROR)
        return "it is not a zstd frame";
    if (stated != expected && stated != ZSTD_CONTENTSIZE_UNKNOWN)
        return "it has the wrong number of texels";
    if (!decoder->zstd && !(decoder->zstd = ZSTD_createDCtx()))
        return OUT_OF_MEMORY;
    if (ZSTD_decompressDCtx(decoder->zstd, pixels, expected, data, size) != expected)
        return "its texels are cut off or damaged";
    return NULL;
}
#endif
