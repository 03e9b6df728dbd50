/* AVIF stills: 8 bits, 4:4:4 and full range, with exact alpha. They are pages and never sources, so
 * this is no row of the codecs' table. A build without libavif gives an error that says so. */
#ifndef CODEC_AVIF_H
#define CODEC_AVIF_H
#include "image/image.h"

enum { AVIF_EXACT = -1, AVIF_COARSEST = 63 };

/* Appends to *out. `quantiser` runs from 0 to AVIF_COARSEST, or is AVIF_EXACT. */
bool encode_avif(const struct image *image, int quantiser, struct buffer *out, struct error *err);

/* Only for what encode_avif wrote. */
bool decode_avif(struct bytes file, struct image *image, struct error *err);

#endif
