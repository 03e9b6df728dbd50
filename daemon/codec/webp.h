/* WebP stills out, for those who choose how. A build without libwebp gives an error that says so.
 */
#ifndef CODEC_WEBP_H
#define CODEC_WEBP_H
#include "image/image.h"

enum { WEBP_MAX_SIDE = 16383 };

/* Both append to *out. `effort` runs from 0 to 9. The colour under clear pixels is kept. */
bool encode_webp_lossless(const struct image *image, int effort, struct buffer *out,
                          struct error *err);

/* `quality` runs from 0 to 100. Alpha is kept exactly. */
bool encode_webp_lossy(const struct image *image, int quality, struct buffer *out,
                       struct error *err);

#endif
