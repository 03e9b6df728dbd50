#include "client/texels.h"

#include <stdlib.h>

#include "client/support.h"

size_t atlasd_texels_size(struct atlasd_rect rect)
{
    return (size_t)rect.width * (size_t)rect.height * 4;
}

size_t atlasd_texels_limit(struct atlasd_rect rect)
{
    /* zstd's bound is for one call. A frame that was flushed row by row has more block headers. */
    return ZSTD_compressBound(atlasd_texels_size(rect)) + (size_t)rect.height * 4;
}

const char *atlasd_texels_decode(ZSTD_DCtx *decoder, const void *data, size_t size,
                                 struct atlasd_rect rect, void **pixels)
{
    size_t expected = atlasd_texels_size(rect);
    unsigned long long stated = ZSTD_getFrameContentSize(data, size);
    if (stated == ZSTD_CONTENTSIZE_ERROR)
        return "it is not a zstd frame";
    if (stated != expected && stated != ZSTD_CONTENTSIZE_UNKNOWN)
        return "it has the wrong number of texels";
    void *decoded = malloc(expected);
    if (!decoded)
        return OUT_OF_MEMORY;
    if (ZSTD_decompressDCtx(decoder, decoded, expected, data, size) != expected) {
        free(decoded);
        return "its texels are cut off or damaged";
    }
    *pixels = decoded;
    return NULL;
}
