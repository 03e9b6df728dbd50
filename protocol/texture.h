/* The formats that a page's texels can have, and the files that can hold them: a table of each. */
#ifndef PROTOCOL_TEXTURE_H
#define PROTOCOL_TEXTURE_H
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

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
    CONTAINER_USUAL, /* The texture's usual one. Its row is empty. */
    CONTAINER_PNG,
    CONTAINER_PKM,
    CONTAINER_PVR,
    CONTAINER_PVR2,
    CONTAINER_PVR_CCZ,
    CONTAINER_KTX,
    CONTAINER_PNG8,
    CONTAINER_WEBP,
    CONTAINER_AVIF,
    CONTAINER_AUTO, /* For each page, the smallest picture. No file is of this kind. */
    CONTAINER_COUNT
};

enum { TEXTURE_MAX_MIP_LEVELS = 4 };

/* Blocks are square. An uncompressed format's are single texels. */
struct texture_block {
    int side, bytes;
};

struct texture_format {
    const char *name;
    const char *missing; /* Why the daemon of this build cannot make it, or NULL. */
    struct texture_block block;
    int dither_side; /* Of the pattern that its texels are dithered in, or 0. */
    /* 2 if it has no alpha, and a page that needs some has it as the grey of plane 1. */
    int planes;
    enum texture
        with_alpha; /* Or 0. It has no alpha, and gives way to this where some is needed. */
    int rank; /* Among compressed formats, from 1 for the best: by quality, and then by size. */

    unsigned containers; /* Bit `1 << container` for each that can hold it. */
    enum container usual;

    /* What others call it. An `alias` is 0, or the code of a format with the same blocks. */
    struct {
        uint32_t internal, base;
        uint32_t type; /* 0 if it is compressed. */
        uint32_t alias;
    } gl; /* Also in KTX. */
    struct {
        uint64_t code, alias; /* The header's eight bytes, as a little-endian number. */
    } pvr3;
    struct {
        uint32_t flags; /* The lowest byte is the code. */
        uint32_t masks[4];
    } pvr2;
    struct {
        uint8_t version, type;
    } pkm;

    /* As in PVRTC: a texel depends on the blocks around it, a page is a square whose side is a
     * power of two, a level has at least 2x2 blocks, and they lie in Morton order. */
    bool blends_blocks;
    bool is_whole_only; /* OpenGL cannot replace a part of it under its own name. */
};
extern const struct texture_format atlasd_textures[TEXTURE_COUNT];

enum { PVR2_MIPMAPS = 1 << 8, PVR2_TWIDDLED = 1 << 9, PVR2_ALPHA = 1 << 15 };
enum { PVR3_PREMULTIPLIED = 2 };

struct container_format {
    const char *name;
    const char *extension; /* With the dot. NULL for CONTAINER_AUTO. */
    bool has_mipmaps;
    bool is_picture;     /* An ordinary picture file, which a browser shows. */
    bool is_searched;    /* The smallest file that meets a fidelity is searched for. */
    const char *missing; /* Why the daemon of this build cannot make it, or NULL. */
};
extern const struct container_format atlasd_containers[CONTAINER_COUNT];

/* The format whose name is these `length` characters, or TEXTURE_COUNT. */
enum texture atlasd_texture_named(const char *name, size_t length);

/* The bytes of one level, whose sides are max(1, side >> level). */
size_t atlasd_texture_size(enum texture texture, int width, int height, int level);

/* Of the full size and that many levels below it. */
int64_t atlasd_texture_chain_size(enum texture texture, int width, int height, int mip_levels);

/* Where block (x, y) lies in a square PVRTC level. */
size_t atlasd_pvrtc_index(unsigned x, unsigned y);

/* The wanted container if it can hold that texture, and else the texture's usual one. */
enum container atlasd_texture_container(enum texture texture, enum container wanted,
                                        bool has_mipmaps);

#endif
