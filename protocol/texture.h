/* The formats that a page's texels can have, and the files that can hold them. */
#ifndef PROTOCOL_TEXTURE_H
#define PROTOCOL_TEXTURE_H
#include <stdbool.h>
#include <stddef.h>

enum texture {
    TEXTURE_RGBA8,
    TEXTURE_RGBA4444,
    TEXTURE_RGB565,
    TEXTURE_ETC1,
    TEXTURE_ETC2,
    TEXTURE_PVRTC4,
    TEXTURE_ASTC4X4,
    TEXTURE_ASTC6X6,
    TEXTURE_ASTC8X8,
    TEXTURE_BC1,
    TEXTURE_BC3,
    TEXTURE_COUNT
};

enum container {
    CONTAINER_USUAL, /* The texture's usual one. It has no name. */
    CONTAINER_PNG,
    CONTAINER_PKM,
    CONTAINER_PVR,
    CONTAINER_PVR2,
    CONTAINER_PVR_CCZ,
    CONTAINER_KTX,
    CONTAINER_COUNT
};

extern const char *const atlasd_texture_names[TEXTURE_COUNT];
extern const char *const atlasd_container_names[CONTAINER_COUNT];
extern const char *const atlasd_container_extensions[CONTAINER_COUNT]; /* With the dot. */

/* Whether the daemon of this build can make it. A client can load any from another build. */
bool atlasd_texture_can_be_made(enum texture texture);
#define TEXTURE_NO_ASTC "this atlasd was built without libastcenc, which ASTC needs"

enum { TEXTURE_MAX_MIP_LEVELS = 4 };

/* Blocks are square. An uncompressed format's are single texels. */
struct texture_block {
    int side, bytes;
};
extern const struct texture_block atlasd_texture_blocks[TEXTURE_COUNT];

/* The bytes of one level, whose sides are max(1, side >> level). */
size_t atlasd_texture_size(enum texture texture, int width, int height, int level);

/* Where block (x, y) lies in a square PVRTC level. */
size_t atlasd_pvrtc_index(unsigned x, unsigned y);

/* The wanted container if it can hold that texture, and else the texture's usual one. */
enum container atlasd_texture_container(enum texture texture, enum container wanted,
                                        bool has_mipmaps);

#endif
