#include "client/decode/containers.h"

#include <stdlib.h>
#include <string.h>
#include <zlib.h>

#include "client/io/text.h"

#define CUT_OFF "its texture file is cut off or damaged"

enum { PKM_HEADER = 16, CCZ_HEADER = 16, PVR_HEADER = 52, KTX_HEADER = 64 };
enum { MAX_METADATA = 64 << 10 };

/* What a file says of itself. */
struct container_header {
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

static bool is_code_or_alias(uint64_t found, uint64_t code, uint64_t alias)
{
    return found == code || (alias && found == alias);
}

static struct container_header read_pkm(const uint8_t *file, const struct texture_format *format)
{
    return (struct container_header){ .has_format = format->pkm.version &&
                                                    big16(file + 6) == format->pkm.type,
                                      .is_flat = true,
                                      .width = big16(file + 12),
                                      .height = big16(file + 14),
                                      .levels = 1,
                                      .start = PKM_HEADER };
}

static struct container_header read_pvr2(const uint8_t *file, const struct texture_format *format)
{
    return (struct container_header){ .has_format = format->pvr2.flags &&
                                                    file[16] == (uint8_t)format->pvr2.flags,
                                      .is_flat = little32(file + 48) <= 1,
                                      .width = little32(file + 8),
                                      .height = little32(file + 4),
                                      .levels = (uint64_t)little32(file + 12) + 1,
                                      .start = PVR_HEADER };
}

static struct container_header read_pvr3(const uint8_t *file, const struct texture_format *format)
{
    uint64_t code = little32(file + 8) | (uint64_t)little32(file + 12) << 32;
    return (struct container_header){
        .has_format = is_code_or_alias(code, format->pvr3.code, format->pvr3.alias),
        .is_flat = little32(file + 32) == 1 && little32(file + 36) == 1 && little32(file + 40) == 1,
        .width = little32(file + 28),
        .height = little32(file + 24),
        .levels = little32(file + 44),
        .start = PVR_HEADER + (uint64_t)little32(file + 48),
    };
}

static struct container_header read_ktx(const uint8_t *file, const struct texture_format *format)
{
    uint32_t code = little32(file + (format->gl.type ? 24 : 28));
    return (struct container_header){
        .has_format = little32(file + 16) == format->gl.type &&
                      is_code_or_alias(code, gl_format_of(format), format->gl.alias),
        .is_flat = little32(file + 44) == 0 && little32(file + 48) == 0 && little32(file + 52) == 1,
        .width = little32(file + 36),
        .height = little32(file + 40),
        .levels = little32(file + 56),
        .start = KTX_HEADER + (uint64_t)little32(file + 60),
        .is_ktx = true,
    };
}

static bool read_header(const uint8_t *file, size_t size, const struct texture_format *format,
                        struct container_header *header)
{
    if (size >= PKM_HEADER && memcmp(file, "PKM ", 4) == 0)
        *header = read_pkm(file, format);
    else if (size >= PVR_HEADER && memcmp(file, "PVR\3", 4) == 0)
        *header = read_pvr3(file, format);
    else if (size >= KTX_HEADER && memcmp(file, "\xABKTX 11\xBB\r\n\x1A\n\1\2\3\4", 16) == 0)
        *header = read_ktx(file, format);
    else if (size >= PVR_HEADER && little32(file) == PVR_HEADER &&
             memcmp(file + 44, "PVR!", 4) == 0)
        *header = read_pvr2(file, format);
    else
        return false;
    return true;
}

static const char *copy_levels(const uint8_t *file, size_t size,
                               const struct container_header *header, const struct shape *shape,
                               uint8_t *plane)
{
    bool has_padding = header->is_ktx && atlasd_textures[shape->texture].block.side == 1;
    uint64_t at = header->start;
    for (int level = 0; level < atlasd_shape_level_count(shape); level++) {
        size_t rows = has_padding ? (size_t)atlasd_shape_level_rect(shape, level).height : 1;
        size_t row = atlasd_shape_level_size(shape, level) / rows;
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

static const char *decode_plain(const uint8_t *file, size_t size, const struct shape *shape,
                                void *plane)
{
    struct container_header header;
    if (!read_header(file, size, &atlasd_textures[shape->texture], &header))
        return "it is not a PKM, PVR or little-endian KTX 1 file";
    if (!header.has_format)
        return "its texture is not of the page's format";
    if (!header.is_flat || header.width != (uint32_t)shape->rect.width ||
        header.height != (uint32_t)shape->rect.height)
        return "its texture is not of the page's size";
    if (header.levels < (uint64_t)atlasd_shape_level_count(shape))
        return "its texture has too few mip levels";
    return copy_levels(file, size, &header, shape, plane);
}

static const char *decode_ccz(const uint8_t *file, size_t size, const struct shape *shape,
                              void *plane)
{
    uLongf stated = big16(file + 12) << 16 | big16(file + 14), inflated = stated;
    if (big16(file + 4) != 0 || stated == 0)
        return CUT_OFF;
    if (stated > atlasd_container_limit(shape))
        return "it inflates to more than the page can need";
    uint8_t *inner = malloc(stated);
    if (!inner)
        return OUT_OF_MEMORY;
    bool whole = uncompress(inner, &inflated, file + CCZ_HEADER, size - CCZ_HEADER) == Z_OK &&
                 inflated == stated;
    const char *wrong = whole ? decode_plain(inner, stated, shape, plane) : CUT_OFF;
    free(inner);
    return wrong;
}

/* The chain of a thin page is twice its first level, and KTX may pad each row. */
size_t atlasd_container_limit(const struct shape *shape)
{
    size_t first = atlasd_shape_level_size(shape, 0);
    return 2 * first + 4 * (size_t)shape->rect.height + MAX_METADATA;
}

const char *atlasd_container_decode(const void *data, size_t size, const struct shape *shape,
                                    void *plane)
{
    return size >= CCZ_HEADER && memcmp(data, "CCZ!", 4) == 0
               ? decode_ccz(data, size, shape, plane)
               : decode_plain(data, size, shape, plane);
}
