#include "protocol/texture.h"

#include <assert.h>
#include <string.h>

#ifdef HAVE_ASTCENC
#define WITHOUT_ASTC NULL
#else
#define WITHOUT_ASTC                                                                               \
    "this atlasd was built without libastcenc, so it cannot make ASTC; ask for etc2 instead, "     \
    "or build atlasd from source with libastcenc"
#endif

#ifdef HAVE_WEBP
#define WITHOUT_WEBP NULL
#else
#define WITHOUT_WEBP                                                                               \
    "this atlasd was built without libwebp, so it cannot make WebP; ask for png8 or auto "         \
    "instead, "                                                                                    \
    "or build atlasd from source with libwebp"
#endif

#ifdef HAVE_AVIF
#define WITHOUT_AVIF NULL
#else
#define WITHOUT_AVIF                                                                               \
    "this atlasd was built without libavif, so it cannot make AVIF; ask for webp or auto "         \
    "instead, "                                                                                    \
    "or build atlasd from source with libavif"
#endif

/* How PVR 3 spells an uncompressed format: the channels' letters, and then their bits. */
#define CHANNELS(r, g, b, a)                                                                       \
    ('r' | 'g' << 8 | 'b' << 16 | ((a) ? 'a' << 24 : 0) |                                          \
     (uint64_t)((r) | (g) << 8 | (b) << 16 | (a) << 24) << 32)

enum { RGB = 0x1907, RGBA = 0x1908 };
enum { GPU_FILES = 1 << CONTAINER_PVR | 1 << CONTAINER_PVR_CCZ | 1 << CONTAINER_KTX };
enum {
    PICTURE_FILES = 1 << CONTAINER_PNG | 1 << CONTAINER_PNG8 | 1 << CONTAINER_WEBP |
                    1 << CONTAINER_AVIF | 1 << CONTAINER_AUTO
};

/* clang-format off */
const struct texture_format atlasd_textures[TEXTURE_COUNT] = {
    [TEXTURE_RGBA8] = {
        .name = "rgba8", .block = { 1, 4 }, .planes = 1,
        .containers = GPU_FILES | 1 << CONTAINER_PVR2 | PICTURE_FILES, .usual = CONTAINER_PNG,
        .gl = { 0x8058, .base = RGBA, .type = 0x1401 },
        .pvr3 = { .code = CHANNELS(8, 8, 8, 8) },
        .pvr2 = { 0x12 | PVR2_ALPHA, { 0xff, 0xff00, 0xff0000, 0xff000000 } },
    },
    [TEXTURE_RGBA4444] = {
        .name = "rgba4444", .block = { 1, 2 }, .dither_side = 4, .planes = 1,
        .containers = GPU_FILES | 1 << CONTAINER_PVR2, .usual = CONTAINER_PVR,
        .gl = { 0x8056, .base = RGBA, .type = 0x8033 },
        .pvr3 = { .code = CHANNELS(4, 4, 4, 4) },
        .pvr2 = { 0x10 | PVR2_ALPHA, { 0xf000, 0xf00, 0xf0, 0xf } },
    },
    [TEXTURE_RGB565] = {
        .name = "rgb565", .block = { 1, 2 }, .dither_side = 4, .planes = 1,
        .with_alpha = TEXTURE_RGBA4444,
        .containers = GPU_FILES | 1 << CONTAINER_PVR2, .usual = CONTAINER_PVR,
        .gl = { 0x8d62, .base = RGB, .type = 0x8363 },
        .pvr3 = { .code = CHANNELS(5, 6, 5, 0) },
        .pvr2 = { 0x13, { 0xf800, 0x7e0, 0x1f } },
    },
    /* Its alias is ETC2 without alpha. */
    [TEXTURE_ETC1] = {
        .name = "etc1", .block = { 4, 8 }, .is_whole_only = true, .planes = 2, .rank = 5,
        .containers = GPU_FILES | 1 << CONTAINER_PKM, .usual = CONTAINER_PKM,
        .gl = { 0x8d64, .base = RGB, .alias = 0x9274 },
        .pvr3 = { .code = 6 }, .pkm = { 1, 0 },
    },
    [TEXTURE_ETC2] = {
        .name = "etc2", .block = { 4, 16 }, .planes = 1, .rank = 2,
        .containers = GPU_FILES | 1 << CONTAINER_PKM, .usual = CONTAINER_KTX,
        .gl = { 0x9278, .base = RGBA },
        .pvr3 = { .code = 23 }, .pkm = { 2, 3 },
    },
    /* Its aliases are opaque PVRTC. Loaders of PVR 2 learn from the alpha mask that it is not. */
    [TEXTURE_PVRTC4] = {
        .name = "pvrtc4", .block = { 4, 8 }, .blends_blocks = true, .is_whole_only = true,
        .planes = 1, .rank = 7,
        .containers = GPU_FILES | 1 << CONTAINER_PVR2, .usual = CONTAINER_PVR,
        .gl = { 0x8c02, .base = RGBA, .alias = 0x8c00 },
        .pvr3 = { .code = 3, .alias = 2 },
        .pvr2 = { 0x19 | PVR2_ALPHA | PVR2_TWIDDLED, { 0, 0, 0, 1 } },
    },
    [TEXTURE_ASTC4X4] = {
        .name = "astc4x4", .block = { 4, 16 }, .planes = 1, .rank = 1, .missing = WITHOUT_ASTC,
        .containers = GPU_FILES, .usual = CONTAINER_KTX,
        .gl = { 0x93b0, .base = RGBA },
        .pvr3 = { .code = 27 },
    },
    [TEXTURE_ASTC6X6] = {
        .name = "astc6x6", .block = { 6, 16 }, .planes = 1, .rank = 4, .missing = WITHOUT_ASTC,
        .containers = GPU_FILES, .usual = CONTAINER_KTX,
        .gl = { 0x93b4, .base = RGBA },
        .pvr3 = { .code = 31 },
    },
    [TEXTURE_ASTC8X8] = {
        .name = "astc8x8", .block = { 8, 16 }, .planes = 1, .rank = 8, .missing = WITHOUT_ASTC,
        .containers = GPU_FILES, .usual = CONTAINER_KTX,
        .gl = { 0x93b7, .base = RGBA },
        .pvr3 = { .code = 34 },
    },
    [TEXTURE_BC1] = {
        .name = "bc1", .block = { 4, 8 }, .planes = 1, .with_alpha = TEXTURE_BC3, .rank = 6,
        .containers = GPU_FILES, .usual = CONTAINER_KTX,
        .gl = { 0x83f0, .base = RGB },
        .pvr3 = { .code = 7 },
    },
    [TEXTURE_BC3] = {
        .name = "bc3", .block = { 4, 16 }, .planes = 1, .rank = 3,
        .containers = GPU_FILES, .usual = CONTAINER_KTX,
        .gl = { 0x83f3, .base = RGBA },
        .pvr3 = { .code = 11 },
    },
};
/* clang-format on */

const struct container_format atlasd_containers[CONTAINER_COUNT] = {
    [CONTAINER_PNG] = { "png", ".png", .is_picture = true },
    [CONTAINER_PKM] = { "pkm", ".pkm", .has_mipmaps = false },
    [CONTAINER_PVR] = { "pvr", ".pvr", .has_mipmaps = true },
    [CONTAINER_PVR2] = { "pvr2", ".pvr", .has_mipmaps = true },
    [CONTAINER_PVR_CCZ] = { "pvr.ccz", ".pvr.ccz", .has_mipmaps = true },
    [CONTAINER_KTX] = { "ktx", ".ktx", .has_mipmaps = true },
    [CONTAINER_PNG8] = { "png8", ".png", .is_picture = true, .is_searched = true },
    [CONTAINER_WEBP] = { "webp", ".webp", .is_picture = true, .is_searched = true,
                         .missing = WITHOUT_WEBP },
    [CONTAINER_AVIF] = { "avif", ".avif", .is_picture = true, .is_searched = true,
                         .missing = WITHOUT_AVIF },
    [CONTAINER_AUTO] = { "auto", .is_picture = true, .is_searched = true },
};

enum texture atlasd_texture_named(const char *name, size_t length)
{
    enum texture texture = 0;
    while (texture < TEXTURE_COUNT && (strncmp(atlasd_textures[texture].name, name, length) != 0 ||
                                       strlen(atlasd_textures[texture].name) != length))
        texture++;
    return texture;
}

static size_t blocks_along(const struct texture_format *format, int side, int level)
{
    int least = format->blends_blocks ? 2 : 1;
    int count = ((side >> level) + format->block.side - 1) / format->block.side;
    return (size_t)(count > least ? count : least);
}

size_t atlasd_texture_size(enum texture texture, int width, int height, int level)
{
    assert(texture < TEXTURE_COUNT);
    const struct texture_format *format = &atlasd_textures[texture];
    return blocks_along(format, width, level) * blocks_along(format, height, level) *
           format->block.bytes;
}

int64_t atlasd_texture_chain_size(enum texture texture, int width, int height, int mip_levels)
{
    int64_t size = 0;
    for (int level = 0; level <= mip_levels; level++)
        size += (int64_t)atlasd_texture_size(texture, width, height, level);
    return size;
}

size_t atlasd_pvrtc_index(unsigned x, unsigned y)
{
    size_t index = 0;
    for (int bit = 0; (x | y) >> bit; bit++)
        index |= (size_t)((y >> bit & 1) | (x >> bit & 1) << 1) << 2 * bit;
    return index;
}

static bool can_hold(enum container container, const struct texture_format *format,
                     bool has_mipmaps)
{
    return format->containers & 1U << container &&
           (!has_mipmaps || atlasd_containers[container].has_mipmaps);
}

enum container atlasd_texture_container(enum texture texture, enum container wanted,
                                        bool has_mipmaps)
{
    assert(texture < TEXTURE_COUNT && wanted < CONTAINER_COUNT);
    const struct texture_format *format = &atlasd_textures[texture];
    if (can_hold(wanted, format, has_mipmaps))
        return wanted;
    return can_hold(format->usual, format, has_mipmaps) ? format->usual : CONTAINER_KTX;
}
