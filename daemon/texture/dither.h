/* 16-bit texels: little-endian, with red in the top bits. Private to texture/.
 *
 * The dither is an ordered 4x4 one that starts at the picture's corner. A value that the format can
 * hold, such as transparent or opaque, is left alone. */
#ifndef TEXTURE_DITHER_H
#define TEXTURE_DITHER_H
#include "image/image.h"

/* A colour that is at most its alpha, as premultiplied ones are, stays so. */
void dither_rgba4444(const struct image *picture, uint8_t *out);
void dither_rgb565(const struct image *picture, uint8_t *out);

#endif
