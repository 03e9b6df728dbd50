#include "protocol/texture.h"

const char *const atlasd_texture_names[TEXTURE_COUNT] = {
    "rgba8",   "rgba4444", "rgb565",  "etc1", "etc2", "pvrtc4",
    "astc4x4", "astc6x6",  "astc8x8", "bc1",  "bc3",
};

const char *const atlasd_container_names[CONTAINER_COUNT] = {
    [CONTAINER_PNG] = "png", "pkm", "pvr", "pvr2", "pvr.ccz", "ktx",
};

const char *const atlasd_container_extensions[CONTAINER_COUNT] = {
    [CONTAINER_PNG] = ".png", ".pkm", ".pvr", ".pvr", ".pvr.ccz", ".ktx",
};

const struct texture_block atlasd_texture_blocks[TEXTURE_COUNT] = {
    [TEXTURE_RGBA8] = { 1, 4 },    [TEXTURE_RGBA4444] = { 1, 2 }, [TEXTURE_RGB565] = { 1, 2 },
    [TEXTURE_ETC1] = { 4, 8 },     [TEXTURE_ETC2] = { 4, 16 },    [TEXTURE_PVRTC4] = { 4, 8 },
    [TEXTURE_ASTC4X4] = { 4, 16 }, [TEXTURE_ASTC6X6] = { 6, 16 }, [TEXTURE_ASTC8X8] = { 8, 16 },
    [TEXTURE_BC1] = { 4, 8 },      [TEXTURE_BC3] = { 4, 16 },
};

static size_t blocks_along(enum texture texture, int side, int level)
{
    int least = texture == TEXTURE_PVRTC4 ? 2 : 1;
    int block = atlasd_texture_blocks[texture].side;
    int count = ((side >> level) + block - 1) / block;
    return (size_t)(count > least ? count : least);
}

bool atlasd_texture_can_be_made(enum texture texture)
{
#ifdef HAVE_ASTCENC
    return texture < TEXTURE_COUNT;
#else
    return texture < TEXTURE_ASTC4X4 || texture > TEXTURE_ASTC8X8;
#endif
}

size_t atlasd_texture_size(enum texture texture, int width, int height, int level)
{
    return blocks_along(texture, width, level) * blocks_along(texture, height, level) *
           atlasd_texture_blocks[texture].bytes;
}

size_t atlasd_pvrtc_index(unsigned x, unsigned y)
{
    size_t index = 0;
    for (int bit = 0; (x | y) >> bit; bit++)
        index |= (size_t)((y >> bit & 1) | (x >> bit & 1) << 1) << 2 * bit;
    return index;
}

static bool can_hold(enum container container, enum texture texture, bool has_mipmaps)
{
    switch (container) {
    case CONTAINER_PNG:
        return texture == TEXTURE_RGBA8 && !has_mipmaps;
    case CONTAINER_PKM:
        return (texture == TEXTURE_ETC1 || texture == TEXTURE_ETC2) && !has_mipmaps;
    case CONTAINER_PVR2:
        return atlasd_texture_blocks[texture].side == 1 || texture == TEXTURE_PVRTC4;
    default:
        return container != CONTAINER_USUAL;
    }
}

enum container atlasd_texture_container(enum texture texture, enum container wanted,
                                        bool has_mipmaps)
{
    if (can_hold(wanted, texture, has_mipmaps))
        return wanted;
    if (texture == TEXTURE_RGBA8 || texture == TEXTURE_ETC1)
        return has_mipmaps               ? CONTAINER_KTX
               : texture == TEXTURE_ETC1 ? CONTAINER_PKM
                                         : CONTAINER_PNG;
    return can_hold(CONTAINER_PVR2, texture, has_mipmaps) ? CONTAINER_PVR : CONTAINER_KTX;
}
