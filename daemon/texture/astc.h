/* libastcenc for C, since its header is C++. Private to texture/. Any thread. */
#ifndef TEXTURE_ASTC_H
#define TEXTURE_ASTC_H
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Takes RGBA rows with no gap between them, and writes blocks of 4, 6 or 8 texels a side.
 * Gives NULL, or why it failed in text that lasts. */
const char *astc_encode(const uint8_t *pixels, int width, int height, int side, uint8_t *out);

/* The reverse, for blocks that astc_encode wrote. */
const char *astc_decode(const uint8_t *blocks, int width, int height, int side, uint8_t *pixels);

#ifdef __cplusplus
}
#endif
#endif
