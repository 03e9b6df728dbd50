/* The wrappings of a texture's levels: zstd, PKM, PVR, CCZ and KTX. */
#include "texture/texture.h"

#include <assert.h>
#include <errno.h>
#include <libdeflate.h>
#include <zstd.h>

#include "base/memory.h"
#include "texture/levels.h"

enum { ZSTD_LEVEL = 1, CCZ_LEVEL = 6 };
enum { PVR3_BYTE_NORM = 0, PVR3_SHORT_NORM = 4 };

#define FOURCC(a, b, c, d) ((a) | (b) << 8 | (c) << 16 | (d) << 24)

bool encode_texture_raw(const struct texture_job *job, struct buffer *out, struct error *err)
{
    if (job->texture == TEXTURE_RGBA8 && !job->mip_levels)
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
    const struct texture_format *format = &atlasd_textures[job->texture];
    const uint8_t start[] = {
        'P', 'K', 'M', ' ', '0' + format->pkm.version, '0', 0, format->pkm.type
    };
    return buffer_append(out, start, sizeof start, err) && append_big_endian(out, padded, err) &&
           append_big_endian(out, (uint32_t)size.width << 16 | size.height, err) &&
           levels_encode(job, 1, out, err);
}

static bool write_pvr2(const struct texture_job *job, struct buffer *out, struct error *err)
{
    const struct texture_format *format = &atlasd_textures[job->texture];
    struct texture_block block = format->block;
    int count = levels_in_file(job);
    size_t size = 0;
    for (int level = 0; level < count; level++)
        size += level_size(job, level);
    const uint32_t header[13] = {
        sizeof header,
        job->rows.size.height,
        job->rows.size.width,
        count - 1,
        format->pvr2.flags | (count > 1 ? PVR2_MIPMAPS : 0),
        size,
        8 * block.bytes / (block.side * block.side),
        format->pvr2.masks[0],
        format->pvr2.masks[1],
        format->pvr2.masks[2],
        format->pvr2.masks[3],
        FOURCC('P', 'V', 'R', '!'),
        1, /* Surfaces. */
    };
    return append_little_endian(out, header, ARRAY_LEN(header), err) &&
           levels_encode(job, count, out, err);
}

static bool write_pvr3(const struct texture_job *job, struct buffer *out, struct error *err)
{
    const struct texture_format *format = &atlasd_textures[job->texture];
    int count = levels_in_file(job);
    const uint32_t header[] = {
        FOURCC('P', 'V', 'R', 3),
        job->premultiplied ? PVR3_PREMULTIPLIED : 0,
        format->pvr3.code & UINT32_MAX,
        format->pvr3.code >> 32,
        0, /* Not sRGB, which would have the GPU convert what a PNG page leaves alone. */
        format->block.bytes == 2 ? PVR3_SHORT_NORM : PVR3_BYTE_NORM,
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
    int rows = atlasd_textures[job->texture].gl.type ? MAX(1, job->rows.size.height >> level) : 1;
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
    const struct texture_format *format = &atlasd_textures[job->texture];
    int count = levels_in_file(job);
    const uint32_t header[] = {
        0x04030201,
        format->gl.type,
        format->block.bytes == 2 ? 2 : 1, /* The type's size. */
        format->gl.type ? format->gl.base : 0,
        format->gl.internal,
        format->gl.base,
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
        return error_set(err, 0, "a %s file cannot hold %s%s", atlasd_containers[container].name,
                         atlasd_textures[job->texture].name, has_mipmaps ? " with mipmaps" : "");
    switch (able) {
    case CONTAINER_PNG:
    case CONTAINER_PNG8: /* These four are lossless until lossy/ makes what ships. */
    case CONTAINER_WEBP:
    case CONTAINER_AVIF:
    case CONTAINER_AUTO:
        return encode_png(job->rows, out, err);
    case CONTAINER_PKM:
        return write_pkm(job, out, err);
    case CONTAINER_PVR:
        return write_pvr3(job, out, err);
    case CONTAINER_PVR2:
        return write_pvr2(job, out, err);
    case CONTAINER_PVR_CCZ:
        return write_ccz(job, out, err);
    case CONTAINER_KTX:
        return write_ktx(job, out, err);
    case CONTAINER_USUAL:
    case CONTAINER_COUNT:
        break;
    }
    assert(!"a container that can hold the texture");
    return false;
}
