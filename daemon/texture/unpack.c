#include "texture/unpack.h"

#include <assert.h>
#include <string.h>

#include "texture/astc.h"
#include "texture/etc_kernels.h"

enum { ALPHA = 3 };

static uint64_t big_endian(const uint8_t *bytes)
{
    return __builtin_bswap64(little_endian(bytes, 8));
}

static int field(uint64_t code, int shift, int bits)
{
    return (int)(code >> shift & ((1U << bits) - 1));
}

/* From 4 bits or more to 8, by repeating them. */
static uint8_t widen(int value, int bits)
{
    return value << (8 - bits) | value >> (2 * bits - 8);
}

static uint8_t saturate(int value)
{
    return MIN(MAX(value, 0), 255);
}

static void read_rgba8(const uint8_t *bytes, const struct image *block)
{
    memcpy(block->pixels, bytes, 4);
}

static void read_rgba4444(const uint8_t *bytes, const struct image *block)
{
    for (int c = 0; c < 4; c++)
        block->pixels[c] = widen(field(little_endian(bytes, 2), 12 - 4 * c, 4), 4);
}

static void widen_565(const uint8_t *bytes, uint8_t *pixel)
{
    uint64_t code = little_endian(bytes, 2);
    pixel[0] = widen(field(code, 11, 5), 5);
    pixel[1] = widen(field(code, 5, 6), 6);
    pixel[2] = widen(field(code, 0, 5), 5);
    pixel[ALPHA] = 255;
}

static void read_rgb565(const uint8_t *bytes, const struct image *block)
{
    widen_565(bytes, block->pixels);
}

/* The base colour of one half of a block, in one channel. */
static int etc_base(uint64_t code, int half, int channel)
{
    int shift = 56 - 8 * channel;
    bool is_differential = field(code, 33, 1);
    if (!is_differential)
        return widen(field(code, shift + 4 - 4 * half, 4), 4);
    int delta = (field(code, shift, 3) ^ 4) - 4;
    return widen((field(code, shift + 3, 5) + half * delta) & 31, 5);
}

/* ETC counts texels down the columns. */
static void read_etc1(const uint8_t *bytes, const struct image *block)
{
    uint64_t code = big_endian(bytes);
    bool is_flipped = field(code, 32, 1);
    int bases[2][3];
    for (int i = 0; i < 6; i++)
        bases[i / 3][i % 3] = etc_base(code, i / 3, i % 3);
    for (int n = 0; n < ETC_TEXELS; n++) {
        int x = n / 4, y = n % 4, half = (is_flipped ? y : x) / 2;
        int step = etc_steps[field(code, 37 - 3 * half, 3)][field(code, n, 1)];
        uint8_t *pixel = image_at(block, x, y);
        for (int c = 0; c < 3; c++)
            pixel[c] = saturate(bases[half][c] + (field(code, 16 + n, 1) ? -step : step));
        pixel[ALPHA] = 255;
    }
}

static void read_etc2(const uint8_t *bytes, const struct image *block)
{
    read_etc1(bytes + 8, block);
    uint64_t code = big_endian(bytes);
    const int16_t *steps = alpha_steps[field(code, 48, 4)];
    for (int n = 0; n < ETC_TEXELS; n++) {
        int index = field(code, 45 - 3 * n, 3);
        int step = index < 4 ? -steps[index] : steps[index - 4] - 1;
        image_at(block, n / 4, n % 4)[ALPHA] = saturate(bytes[0] + step * field(code, 52, 4));
    }
}

/* In BC1, ends that do not descend choose a palette of three colours and black. */
static void read_bc_colour(const uint8_t *bytes, bool is_bc3, const struct image *block)
{
    uint8_t palette[4][4] = { [2][ALPHA] = 255, [3][ALPHA] = 255 };
    widen_565(bytes, palette[0]);
    widen_565(bytes + 2, palette[1]);
    bool has_four = is_bc3 || little_endian(bytes, 2) > little_endian(bytes + 2, 2);
    for (int c = 0; c < 3; c++) {
        int first = palette[0][c], second = palette[1][c];
        palette[2][c] = has_four ? (2 * first + second) / 3 : (first + second) / 2;
        palette[3][c] = has_four ? (first + 2 * second) / 3 : 0;
    }
    for (int n = 0; n < 16; n++)
        memcpy(image_at(block, n % 4, n / 4), palette[field(bytes[4 + n / 4], n % 4 * 2, 2)], 4);
}

static void read_bc1(const uint8_t *bytes, const struct image *block)
{
    read_bc_colour(bytes, false, block);
}

static void read_bc3(const uint8_t *bytes, const struct image *block)
{
    read_bc_colour(bytes + 8, true, block);
    uint8_t palette[8] = { bytes[0], bytes[1], [6] = 0, [7] = 255 };
    int steps = bytes[0] > bytes[1] ? 7 : 5;
    for (int i = 1; i < steps; i++)
        palette[1 + i] = (bytes[0] * (steps - i) + bytes[1] * i) / steps;
    uint64_t indices = little_endian(bytes + 2, 6);
    for (int n = 0; n < 16; n++)
        image_at(block, n % 4, n / 4)[ALPHA] = palette[field(indices, 3 * n, 3)];
}

typedef void block_reader(const uint8_t *bytes, const struct image *block);

static void read_blocks(block_reader *read_block, struct texture_block shape, const uint8_t *texels,
                        const struct image *picture)
{
    for (int y = 0; y < picture->height; y += shape.side) {
        for (int x = 0; x < picture->width; x += shape.side, texels += shape.bytes) {
            struct image block = image_view(picture, (struct rect){ x, y, shape.side, shape.side });
            read_block(texels, &block);
        }
    }
}

bool unpack_level(enum texture texture, const uint8_t *texels, struct size size,
                  struct image *picture, struct error *err)
{
    struct texture_block shape = atlasd_textures[texture].block;
    int unit = atlasd_textures[texture].blends_blocks ? 2 * shape.side : shape.side;
    struct size padded = { round_up(size.width, unit), round_up(size.height, unit) };
    if (!image_create(picture, padded, err))
        return false;

    const char *failure = NULL;
    switch (texture) {
    case TEXTURE_RGBA8:
        read_blocks(read_rgba8, shape, texels, picture);
        break;
    case TEXTURE_RGBA4444:
        read_blocks(read_rgba4444, shape, texels, picture);
        break;
    case TEXTURE_RGB565:
        read_blocks(read_rgb565, shape, texels, picture);
        break;
    case TEXTURE_ETC1:
        read_blocks(read_etc1, shape, texels, picture);
        break;
    case TEXTURE_ETC2:
        read_blocks(read_etc2, shape, texels, picture);
        break;
    case TEXTURE_BC1:
        read_blocks(read_bc1, shape, texels, picture);
        break;
    case TEXTURE_BC3:
        read_blocks(read_bc3, shape, texels, picture);
        break;
    case TEXTURE_PVRTC4:
        unpack_pvrtc(texels, PVRTC_MORTON, picture);
        break;
    case TEXTURE_ASTC4X4:
    case TEXTURE_ASTC6X6:
    case TEXTURE_ASTC8X8:
        failure = astc_decode(texels, padded.width, padded.height, shape.side, picture->pixels);
        break;
    case TEXTURE_COUNT:
        assert(!"a texture format");
    }
    picture->width = size.width;
    picture->height = size.height;
    if (failure)
        image_free(picture);
    return !failure || error_set(err, 0, "cannot decode ASTC: %s", failure);
}
