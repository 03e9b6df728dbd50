/* The wrappings of a texture's levels: zstd, PKM, PVR, CCZ and KTX. */
#include "texture/texture.h"

#include <errno.h>
#include <libdeflate.h>
#include <string.h>
#include <zstd.h>

#include "base/memory.h"
#include "texture/levels.h"

enum { ZSTD_LEVEL = 1, CCZ_LEVEL = 6 };
enum { PVR2_MIPMAPS = 1 << 8, PVR2_TWIDDLED = 1 << 9, PVR2_ALPHA = 1 << 15 };
enum { PVR3_PREMULTIPLIED = 2, PVR3_BYTE_NORM = 0, PVR3_SHORT_NORM = 4 };
enum { GL_RGB = 0x1907, GL_RGBA = 0x1908 };

#define FOURCC(a, b, c, d) ((a) | (b) << 8 | (c) << 16 | (d) << 24)

/* What each container calls a format. */
static const struct labels {
    uint32_t gl_internal, gl_base, gl_type;
    uint32_t pvr3, pvr3_bits;
    uint32_t pvr2, pvr2_masks[4];
} labels[TEXTURE_COUNT] = {
    [TEXTURE_RGBA8] = { 0x8058, GL_RGBA, 0x1401, .pvr3 = FOURCC('r', 'g', 'b', 'a'),
                        .pvr3_bits = FOURCC(8, 8, 8, 8), .pvr2 = 0x12 | PVR2_ALPHA,
                        .pvr2_masks = { 0xff, 0xff00, 0xff0000, 0xff000000 } },
    [TEXTURE_RGBA4444] = { 0x8056, GL_RGBA, 0x8033, .pvr3 = FOURCC('r', 'g', 'b', 'a'),
                           .pvr3_bits = FOURCC(4, 4, 4, 4), .pvr2 = 0x10 | PVR2_ALPHA,
                           .pvr2_masks = { 0xf000, 0xf00, 0xf0, 0xf } },
    [TEXTURE_RGB565] = { 0x8d62, GL_RGB, 0x8363, .pvr3 = FOURCC('r', 'g', 'b', 0),
                         .pvr3_bits = FOURCC(5, 6, 5, 0), .pvr2 = 0x13,
                         .pvr2_masks = { 0xf800, 0x7e0, 0x1f } },
    [TEXTURE_ETC1] = { 0x8d64, GL_RGB, .pvr3 = 6 },
    [TEXTURE_ETC2] = { 0x9278, GL_RGBA, .pvr3 = 23 },
    /* Loaders learn from the alpha mask that PVRTC has alpha. */
    [TEXTURE_PVRTC4] = { 0x8c02, GL_RGBA, .pvr3 = 3, .pvr2 = 0x19 | PVR2_ALPHA | PVR2_TWIDDLED,
                         .pvr2_masks = { 0, 0, 0, 1 } },
    [TEXTURE_ASTC4X4] = { 0x93b0, GL_RGBA, .pvr3 = 27 },
    [TEXTURE_ASTC6X6] = { 0x93b4, GL_RGBA, .pvr3 = 31 },
    [TEXTURE_ASTC8X8] = { 0x93b7, GL_RGBA, .pvr3 = 34 },
    [TEXTURE_BC1] = { 0x83f0, GL_RGB, .pvr3 = 7 },
    [TEXTURE_BC3] = { 0x83f3, GL_RGBA, .pvr3 = 11 },
};

bool encode_texture_raw(const struct texture_job *job, struct buffer *out, struct error *err)
{
    if (job->texture == TEXTURE_RGBA8 && !job->mip_levels && !job->alpha_plane)
        return encode_raw(job->rows, out, err); /* Which never holds the picture whole. */
    struct buffer texels = { 0 };
    bool ok = levels_encode(job, 1 + job->mip_levels, &texels, err) &&
              buffer_reserve(out, ZSTD_compressBound(texels.size), err);
    if (ok) {
        size_t size = ZSTD_compress(out->data + out->size, out->capacity - out->size, texels.data,
                                    texels.size, ZSTD_LEVEL);
        if (ZSTD_isError(size))
            ok = error_set(err, 0, "cannot compress the texels: %s", ZSTD_getErrorName(size));
        else
            out->size += size;
    }
    buffer_free(&texels);
    return ok;
}

static int levels_in_file(const struct texture_job *job)
{
    int count = 1;
    while (job->mip_levels && MAX(job->rows.size.width, job->rows.size.height) >> count)
        count++;
    return count;
}

static size_t level_size(const struct texture_job *job, int level)
{
    return atlasd_texture_size(job->texture, job->rows.size.width, job->rows.size.height, level);
}

static bool append_little_endian(struct buffer *out, const uint32_t *words, size_t count,
                                 struct error *err)
{
    if (!buffer_reserve(out, 4 * count, err))
        return false;
    for (size_t i = 0; i < 4 * count; i++)
        out->data[out->size++] = words[i / 4] >> 8 * (i % 4) & 0xff;
    return true;
}

static bool append_big_endian(struct buffer *out, uint32_t word, struct error *err)
{
    word = __builtin_bswap32(word);
    return append_little_endian(out, &word, 1, err);
}

static bool write_pkm(const struct texture_job *job, struct buffer *out, struct error *err)
{
    struct size size = job->rows.size;
    uint32_t padded = (uint32_t)round_up(size.width, 4) << 16 | round_up(size.height, 4);
    const char *version_and_type = job->texture == TEXTURE_ETC1 ? "PKM 10\0\0" : "PKM 20\0\3";
    return buffer_append(out, version_and_type, 8, err) && append_big_endian(out, padded, err) &&
           append_big_endian(out, (uint32_t)size.width << 16 | size.height, err) &&
           levels_encode(job, 1, out, err);
}

static bool write_pvr2(const struct texture_job *job, struct buffer *out, struct error *err)
{
    const struct labels *label = &labels[job->texture];
    struct texture_block block = atlasd_texture_blocks[job->texture];
    int count = levels_in_file(job);
    size_t size = 0;
    for (int level = 0; level < count; level++)
        size += level_size(job, level);
    const uint32_t header[13] = {
        sizeof header,
        job->rows.size.height,
        job->rows.size.width,
        count - 1,
        label->pvr2 | (count > 1 ? PVR2_MIPMAPS : 0),
        size,
        8 * block.bytes / (block.side * block.side),
        label->pvr2_masks[0],
        label->pvr2_masks[1],
        label->pvr2_masks[2],
        label->pvr2_masks[3],
        FOURCC('P', 'V', 'R', '!'),
        1, /* Surfaces. */
    };
    return append_little_endian(out, header, ARRAY_LEN(header), err) &&
           levels_encode(job, count, out, err);
}

static bool write_pvr3(const struct texture_job *job, struct buffer *out, struct error *err)
{
    int count = levels_in_file(job);
    const uint32_t header[] = {
        FOURCC('P', 'V', 'R', 3),
        job->premultiplied ? PVR3_PREMULTIPLIED : 0,
        labels[job->texture].pvr3,
        labels[job->texture].pvr3_bits,
        0, /* Not sRGB, which would have the GPU convert what a PNG page leaves alone. */
        atlasd_texture_blocks[job->texture].bytes == 2 ? PVR3_SHORT_NORM : PVR3_BYTE_NORM,
        job->rows.size.height,
        job->rows.size.width,
        1, /* Depth. */
        1, /* Surfaces. */
        1, /* Faces. */
        count,
        0, /* Bytes of metadata. */
    };
    return append_little_endian(out, header, ARRAY_LEN(header), err) &&
           levels_encode(job, count, out, err);
}

static bool write_ccz(const struct texture_job *job, struct buffer *out, struct error *err)
{
    struct libdeflate_compressor *packer = libdeflate_alloc_compressor(CCZ_LEVEL);
    if (!packer)
        return error_set(err, ENOMEM, "cannot compress the texels");
    struct buffer pvr = { 0 };
    /* Method 0 is zlib; then version 2, and four reserved bytes. */
    bool ok = write_pvr3(job, &pvr, err) && buffer_append(out, "CCZ!\0\0\0\2\0\0\0\0", 12, err) &&
              append_big_endian(out, pvr.size, err) &&
              buffer_reserve(out, libdeflate_zlib_compress_bound(packer, pvr.size), err);
    if (ok)
        out->size += libdeflate_zlib_compress(packer, pvr.data, pvr.size, out->data + out->size,
                                              out->capacity - out->size);
    buffer_free(&pvr);
    libdeflate_free_compressor(packer);
    return ok;
}

/* KTX pads rows to four bytes, which only 16-bit ones can need. */
static bool append_ktx_level(const struct texture_job *job, int level, const uint8_t *texels,
                             struct buffer *out, struct error *err)
{
    int rows = labels[job->texture].gl_type ? MAX(1, job->rows.size.height >> level) : 1;
    size_t row_size = level_size(job, level) / rows;
    size_t padding = row_size % 4;
    uint32_t size = (row_size + padding) * rows;
    bool ok = append_little_endian(out, &size, 1, err);
    for (int y = 0; ok && y < rows; y++)
        ok = buffer_append(out, texels + y * row_size, row_size, err) &&
             buffer_append(out, "\0", padding, err);
    return ok;
}

/* KTX 1 has no way to say that colour is premultiplied. */
static bool write_ktx(const struct texture_job *job, struct buffer *out, struct error *err)
{
    static const char orientation[24] = "KTXorientation\0S=r,T=d"; /* With a byte of padding. */
    const struct labels *label = &labels[job->texture];
    int count = levels_in_file(job);
    const uint32_t header[] = {
        0x04030201,
        label->gl_type,
        atlasd_texture_blocks[job->texture].bytes == 2 ? 2 : 1, /* The type's size. */
        label->gl_type ? label->gl_base : 0,
        label->gl_internal,
        label->gl_base,
        job->rows.size.width,
        job->rows.size.height,
        0, /* Depth. */
        0, /* Array elements. */
        1, /* Faces. */
        count,
        4 + sizeof orientation,
        sizeof orientation - 1,
    };
    struct buffer texels = { 0 };
    bool ok = levels_encode(job, count, &texels, err) &&
              buffer_append(out, "\xabKTX 11\xbb\r\n\x1a\n", 12, err) &&
              append_little_endian(out, header, ARRAY_LEN(header), err) &&
              buffer_append(out, orientation, sizeof orientation, err);
    size_t offset = 0;
    for (int level = 0; ok && level < count; level++) {
        ok = append_ktx_level(job, level, texels.data + offset, out, err);
        offset += level_size(job, level);
    }
    buffer_free(&texels);
    return ok;
}

bool encode_texture_file(const struct texture_job *job, enum container container,
                         struct buffer *out, struct error *err)
{
    bool has_mipmaps = job->mip_levels > 0;
    enum container able = atlasd_texture_container(job->texture, container, has_mipmaps);
    if (container != CONTAINER_USUAL && container != able)
        return error_set(err, 0, "a %s file cannot hold %s%s", atlasd_container_names[container],
                         atlasd_texture_names[job->texture], has_mipmaps ? " with mipmaps" : "");
    switch (able) {
    case CONTAINER_PNG:
        return encode_png(job->rows, out, err);
    case CONTAINER_PKM:
        return write_pkm(job, out, err);
    case CONTAINER_PVR:
        return write_pvr3(job, out, err);
    case CONTAINER_PVR2:
        return write_pvr2(job, out, err);
    case CONTAINER_PVR_CCZ:
        return write_ccz(job, out, err);
    default:
        return write_ktx(job, out, err);
    }
}
