/* In place of astc.cpp, where there is no libastcenc. */
#include "protocol/texture.h"
#include "texture/astc.h"

const char *astc_encode(const uint8_t *pixels, int width, int height, int side, uint8_t *out)
{
    (void)pixels, (void)width, (void)height, (void)side, (void)out;
    return atlasd_textures[TEXTURE_ASTC4X4].missing;
}

const char *astc_decode(const uint8_t *blocks, int width, int height, int side, uint8_t *pixels)
{
    (void)blocks, (void)width, (void)height, (void)side, (void)pixels;
    return atlasd_textures[TEXTURE_ASTC4X4].missing;
}
