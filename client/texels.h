/* Downloaded bytes to the pixels of a page or patch. */
#ifndef CLIENT_TEXELS_H
#define CLIENT_TEXELS_H
#include <zstd.h>

#include "client/atlasd.h"

size_t atlasd_texels_size(struct atlasd_rect rect);

/* The most bytes that a download of that rectangle can honestly have. */
size_t atlasd_texels_limit(struct atlasd_rect rect);

/* Returns NULL, with exactly that rectangle in *pixels for the caller to free, or what is wrong. */
const char *atlasd_texels_decode(ZSTD_DCtx *decoder, const void *data, size_t size,
                                 struct atlasd_rect rect, void **pixels);

#endif
