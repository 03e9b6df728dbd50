#include "client/containers.h"

#include <stdlib.h>
#include <string.h>
#include <zlib.h>

#include "client/support.h"

#define CUT_OFF "its texture file is cut off or damaged"

enum { PKM_HEADER = 16, CCZ_HEADER = 16, PVR_HEADER = 52, KTX_HEADER = 64 };
enum { MAX_METADATA = 64 << 10 };

/* What a file says of itself. */
struct header {
    bool has_format; /* The one that is expected. */
    bool is_flat;    /* One 2D image, rather than a cube, array or volume. */
    uint32_t width, height;
    uint64_t levels;
    uint64_t start; /* Of the first level. */
    bool is_ktx;    /* So each level follows its size, and rows are padded to four bytes. */
};

static uint32_t little32(const uint8_t *at)
{
    return at[0] | at[1] << 8 | at[2] << 16 | (uint32_t)at[3] << 24;
}

static uint32_t big16(const uint8_t *at)
{
    return at[0] << 8 | at[1];
}

static struct header read_pkm(const uint8_t *file, enum texture texture)
{
    uint32_t type = big16(file + 6);
    return (struct header){ .has_format = (texture == TEXTURE_ETC1 && type == 0) ||
                                          (texture == TEXTURE_ETC2 && type == 3),
                            .is_flat = true,
                            .width = big16(file + 12),
                            .height = big16(file + 14),
                            .levels = 1,
                            .start = PKM_HEADER };
}

static struct header read_pvr2(const uint8_t *file, enum texture texture)
{
    static const uint8_t formats[TEXTURE_COUNT] = { [TEXTURE_RGBA8] = 0x12,
                                                    [TEXTURE_RGBA4444] = 0x10,
                                                    [TEXTURE_RGB565] = 0x13,
                                                    [TEXTURE_PVRTC4] = 0x19 };
    return (struct header){ .has_format = formats[texture] && file[16] == formats[texture],
                            .is_flat = little32(file + 48) <= 1,
                            .width = little32(file + 8),
                            .height = little32(file + 4),
                            .levels = (uint64_t)little32(file + 12) + 1,
                            .start = PVR_HEADER };
}

static struct header read_pvr3(const uint8_t *file, enum texture texture)
{
    static const uint8_t formats[TEXTURE_COUNT][8] = {
        [TEXTURE_RGBA8] = { 'r', 'g', 'b', 'a', 8, 8, 8, 8 },
        [TEXTURE_RGBA4444] = { 'r', 'g', 'b', 'a', 4, 4, 4, 4 },
        [TEXTURE_RGB565] = { 'r', 'g', 'b', 0, 5, 6, 5, 0 },
        [TEXTURE_ETC1] = { 6 },
        [TEXTURE_ETC2] = { 23 },
        [TEXTURE_PVRTC4] = { 3 },
        [TEXTURE_ASTC4X4] = { 27 },
        [TEXTURE_ASTC6X6] = { 31 },
        [TEXTURE_ASTC8X8] = { 34 },
        [TEXTURE_BC1] = { 7 },
        [TEXTURE_BC3] = { 11 },
    };
    static const uint8_t opaque_pvrtc4[8] = { 2 };
    return (struct header){
        .has_format = memcmp(file + 8, formats[texture], 8) == 0 ||
                      (texture == TEXTURE_PVRTC4 && memcmp(file + 8, opaque_pvrtc4, 8) == 0),
        .is_flat = little32(file + 32) == 1 && little32(file + 36) == 1 && little32(file + 40) == 1,
        .width = little32(file + 28),
        .height = little32(file + 24),
        .levels = little32(file + 44),
        .start = PVR_HEADER + (uint64_t)little32(file + 48),
    };
}

static struct header read_ktx(const uint8_t *file, enum texture texture)
{
    struct gl_names names = atlasd_gl_names[texture];
    uint32_t format = little32(file + (names.type ? 24 : 28));
    bool is_alias = (texture == TEXTURE_ETC1 && format == GL_NAME_OF_ETC2_RGB) ||
                    (texture == TEXTURE_PVRTC4 && format == GL_NAME_OF_PVRTC4_RGB);
    return (struct header){
        .has_format = little32(file + 16) == names.type && (format == names.format || is_alias),
        .is_flat = little32(file + 44) == 0 && little32(file + 48) == 0 && little32(file + 52) == 1,
        .width = little32(file + 36),
        .height = little32(file + 40),
        .levels = little32(file + 56),
        .start = KTX_HEADER + (uint64_t)little32(file + 60),
        .is_ktx = true,
    };
}

static bool read_header(const uint8_t *file, size_t size, enum texture texture,
                        struct header *header)
{
    if (size >= PKM_HEADER && memcmp(file, "PKM ", 4) == 0)
        *header = read_pkm(file, texture);
    else if (size >= PVR_HEADER && memcmp(file, "PVR\3", 4) == 0)
        *header = read_pvr3(file, texture);
    else if (size >= KTX_HEADER && memcmp(file, "\xABKTX 11\xBB\r\n\x1A\n\1\2\3\4", 16) == 0)
        *header = read_ktx(file, texture);
    else if (size >= PVR_HEADER && little32(file) == PVR_HEADER &&
             memcmp(file + 44, "PVR!", 4) == 0)
        *header = read_pvr2(file, texture);
    else
        return false;
    return true;
}

static const char *copy_levels(const uint8_t *file, size_t size, const struct header *header,
                               const struct layout *layout, uint8_t *plane)
{
    bool has_padding = header->is_ktx && atlasd_texture_blocks[layout->texture].side == 1;
    uint64_t at = header->start;
    for (int level = 0; level < atlasd_layout_level_count(layout); level++) {
        size_t rows = has_padding ? (size_t)atlasd_layout_level_rect(layout, level).height : 1;
        size_t row = atlasd_layout_level_size(layout, level) / rows;
        size_t stride = has_padding ? (row + 3) / 4 * 4 : row;
        at += header->is_ktx ? 4 : 0;
        if (at + rows * stride > size ||
            (header->is_ktx && little32(file + at - 4) != rows * stride))
            return CUT_OFF;
        for (size_t y = 0; y < rows; y++, at += stride, plane += row)
            memcpy(plane, file + at, row);
    }
    return NULL;
}

static const char *decode_plain(const uint8_t *file, size_t size, const struct layout *layout,
                                void *plane)
{
    struct header header;
    if (!read_header(file, size, layout->texture, &header))
        return "it is not a PKM, PVR or little-endian KTX 1 file";
    if (!header.has_format)
        return "its texture is not of the page's format";
    if (!header.is_flat || header.width != (uint32_t)layout->rect.width ||
        header.height != (uint32_t)layout->rect.height)
        return "its texture is not of the page's size";
    if (header.levels < (uint64_t)atlasd_layout_level_count(layout))
        return "its texture has too few mip levels";
    return copy_levels(file, size, &header, layout, plane);
}

static const char *decode_ccz(const uint8_t *file, size_t size, const struct layout *layout,
                              void *plane)
{
    uLongf stated = big16(file + 12) << 16 | big16(file + 14), inflated = stated;
    if (big16(file + 4) != 0 || stated == 0)
        return CUT_OFF;
    if (stated > atlasd_container_limit(layout))
        return "it inflates to more than the page can need";
    uint8_t *inner = malloc(stated);
    if (!inner)
        return OUT_OF_MEMORY;
    bool whole = uncompress(inner, &inflated, file + CCZ_HEADER, size - CCZ_HEADER) == Z_OK &&
                 inflated == stated;
    const char *wrong = whole ? decode_plain(inner, stated, layout, plane) : CUT_OFF;
    free(inner);
    return wrong;
}

/* The chain of a thin page is twice its first level, and KTX may pad each row. */
size_t atlasd_container_limit(const struct layout *layout)
{
    size_t first = atlasd_layout_level_size(layout, 0);
    return 2 * first + 4 * (size_t)layout->rect.height + MAX_METADATA;
}

const char *atlasd_container_decode(const void *data, size_t size, const struct layout *layout,
                                    void *plane)
{
    return size >= CCZ_HEADER && memcmp(data, "CCZ!", 4) == 0
               ? decode_ccz(data, size, layout, plane)
               : decode_plain(data, size, layout, plane);
}
