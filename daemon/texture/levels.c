#include "texture/levels.h"

#include <assert.h>
#include <stb_dxt.h>
#include <stdatomic.h>
#include <string.h>

#include "texture/astc.h"
#include "texture/blocks.h"
#include "texture/dither.h"
#include "texture/mip.h"

/* Whole blocks of every format, and few enough that the cores share even a patch. */
enum { BAND_ROWS = 24 };

struct encoding {
    const struct texture_job *job;
    struct rows level;
    uint8_t *out;
    atomic_bool failed;
    struct error *err; /* Filled by the first band that fails. */
};

/* Copies the rows from `top` into a new image, repeating the level's edge to fill it. */
static bool copy_padded(const struct encoding *encoding, int top, struct size size,
                        struct image *copy, struct error *err)
{
    struct rows level = encoding->level;
    if (!image_create(copy, size, err))
        return false;
    struct image real = image_view(
        copy, (struct rect){ 0, 0, level.size.width, MIN(size.height, level.size.height - top) });
    level.fill(level.context, top, &real);
    for (int y = real.height; y < size.height; y++)
        memcpy(image_at(copy, 0, y), image_at(copy, 0, y - 1), (size_t)real.width * 4);
    for (int y = 0; y < size.height; y++) {
        uint8_t *row = image_at(copy, 0, y);
        for (int x = real.width; x < size.width; x++)
            memcpy(row + 4 * x, row + 4 * (x - 1), 4);
        for (int x = 0; encoding->job->plane == 1 && x < size.width; x++, row += 4) {
            memset(row, row[3], 3);
            row[3] = 255;
        }
    }
    return true;
}

/* Much of a page repeats the block before. */
static void blocks_bc(const struct image *picture, enum texture texture, uint8_t *out)
{
    size_t bytes = atlasd_textures[texture].block.bytes;
    _Alignas(uint32_t) uint8_t block[4][16], before[4][16];
    for (int y = 0; y < picture->height; y += 4) {
        for (int x = 0; x < picture->width; x += 4, out += bytes) {
            for (int row = 0; row < 4; row++)
                memcpy(block[row], image_at(picture, x, y + row), sizeof block[row]);
            if (x > 0 && memcmp(block, before, sizeof block) == 0)
                memcpy(out, out - bytes, bytes);
            else
                stb_compress_dxt_block(out, (uint8_t *)block, texture == TEXTURE_BC3,
                                       STB_DXT_HIGHQUAL);
            memcpy(before, block, sizeof block);
        }
    }
}

static bool encode_blocks(const struct image *band, enum texture texture, uint8_t *out,
                          struct error *err)
{
    const char *failure = NULL;
    switch (texture) {
    case TEXTURE_RGBA8:
        memcpy(out, band->pixels, band->stride * band->height);
        break;
    case TEXTURE_RGBA4444:
        dither_rgba4444(band, out);
        break;
    case TEXTURE_RGB565:
        dither_rgb565(band, out);
        break;
    case TEXTURE_ETC1:
        blocks_etc1(band, out);
        break;
    case TEXTURE_ETC2:
        blocks_etc2(band, out);
        break;
    case TEXTURE_BC1:
    case TEXTURE_BC3:
        blocks_bc(band, texture, out);
        break;
    case TEXTURE_ASTC4X4:
    case TEXTURE_ASTC6X6:
    case TEXTURE_ASTC8X8:
        failure = astc_encode(band->pixels, band->width, band->height,
                              atlasd_textures[texture].block.side, out);
        break;
    case TEXTURE_PVRTC4:
    case TEXTURE_COUNT:
        assert(!"a format whose blocks stand alone");
    }
    return !failure || error_set(err, 0, "cannot encode ASTC: %s", failure);
}

static void encode_band(void *context, size_t index)
{
    struct encoding *encoding = context;
    enum texture texture = encoding->job->texture;
    int side = atlasd_textures[texture].block.side;
    int top = (int)index * BAND_ROWS;
    struct size size = { round_up(encoding->level.size.width, side),
                         round_up(MIN(BAND_ROWS, encoding->level.size.height - top), side) };
    uint8_t *out = encoding->out + index * atlasd_texture_size(texture, size.width, BAND_ROWS, 0);
    struct image band = { 0 };
    struct error err = { 0 };
    bool ok =
        copy_padded(encoding, top, size, &band, &err) && encode_blocks(&band, texture, out, &err);
    if (!ok && !atomic_exchange(&encoding->failed, true))
        *encoding->err = err;
    image_free(&band);
}

/* An oblong level is a run of squares, each in Morton order. */
static void order_pvrtc(const uint8_t *in, int columns, int rows, uint8_t *out)
{
    size_t bytes = atlasd_textures[TEXTURE_PVRTC4].block.bytes;
    int side = MIN(columns, rows);
    for (int y = 0; y < rows; y++) {
        for (int x = 0; x < columns; x++, in += bytes) {
            size_t square = x / side + y / side;
            size_t index = square * side * side + atlasd_pvrtc_index(x % side, y % side);
            memcpy(out + index * bytes, in, bytes);
        }
    }
}

static bool encode_pvrtc(const struct encoding *encoding, struct error *err)
{
    const struct texture_job *job = encoding->job;
    struct size size = encoding->level.size;
    size = (struct size){ MAX(8, round_up(size.width, 4)), MAX(8, round_up(size.height, 4)) };
    struct image copy = { 0 };
    if (!copy_padded(encoding, 0, size, &copy, err))
        return false;
    struct buffer in_rows = { 0 };
    size_t bytes = atlasd_texture_size(TEXTURE_PVRTC4, size.width, size.height, 0);
    bool ok = (job->is_patch || buffer_reserve(&in_rows, bytes, err)) &&
              blocks_pvrtc(&copy, job->pool, job->is_patch ? encoding->out : in_rows.data, err);
    if (ok && !job->is_patch)
        order_pvrtc(in_rows.data, size.width / 4, size.height / 4, encoding->out);
    buffer_free(&in_rows);
    image_free(&copy);
    return ok;
}

static bool append_level(const struct texture_job *job, struct rows level, struct buffer *out,
                         struct error *err)
{
    size_t bytes = atlasd_texture_size(job->texture, level.size.width, level.size.height, 0);
    if (!buffer_reserve(out, bytes, err))
        return false;
    struct encoding encoding = { job, level, out->data + out->size, false, err };
    if (atlasd_textures[job->texture].blends_blocks)
        encoding.failed = !encode_pvrtc(&encoding, err);
    else
        pool_share(job->pool, (level.size.height + BAND_ROWS - 1) / BAND_ROWS, encode_band,
                   &encoding);
    if (encoding.failed)
        return false;
    out->size += bytes;
    return true;
}

bool levels_encode(const struct texture_job *job, int count, struct buffer *out, struct error *err)
{
    assert(job->plane < atlasd_textures[job->texture].planes);
    struct size size = job->rows.size;
    if (atlasd_textures[job->texture].blends_blocks && !job->is_patch &&
        !(powerof2(size.width) && powerof2(size.height)))
        return error_set(err, 0, "a %s page must have sides that are powers of two, not %dx%d",
                         atlasd_textures[job->texture].name, size.width, size.height);
    if (size.width < 1 || size.height < 1)
        return error_set(err, 0, "cannot encode %dx%d pixels", size.width, size.height);
    /* Only halving needs the page whole. Otherwise each band is drawn by the thread that encodes
     * it. */
    if (count == 1)
        return append_level(job, job->rows, out, err);

    struct image level = { 0 };
    bool ok = image_create(&level, size, err);
    if (ok)
        job->rows.fill(job->rows.context, 0, &level);
    for (int i = 0; ok && i < count; i++) {
        if (i > 0) {
            struct image half = { 0 };
            ok = mip_halve(job, &level, &half, err) && mip_bleed(job, &half, i, err);
            image_free(&level);
            level = half;
        }
        if (ok) {
            struct image wanted = mip_wanted(job, &level, i);
            ok = append_level(job, rows_of_image(&wanted), out, err);
        }
    }
    image_free(&level);
    return ok;
}
