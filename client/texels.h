/* Downloaded bytes to the pixels of a page or patch. The path's extension tells a PNG or JPEG from
 * raw texels. */
#ifndef CLIENT_TEXELS_H
#define CLIENT_TEXELS_H
#include "client/atlasd.h"

/* What is reused from one decoding to the next, on one thread. All zero is ready. */
struct decoder {
    struct ZSTD_DCtx_s *zstd;
};

void atlasd_decoder_free(struct decoder *decoder);

size_t atlasd_texels_size(struct atlasd_rect rect);

/* The most bytes that a download of that rectangle can honestly have. */
size_t atlasd_texels_limit(const char *path, struct atlasd_rect rect);

/* Returns NULL, with exactly that rectangle in *pixels for the caller to free, or what is wrong. */
const char *atlasd_texels_decode(struct decoder *decoder, const char *path, const void *data,
                                 size_t size, struct atlasd_rect rect, void **pixels);

#endif
