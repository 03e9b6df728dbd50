/* Shares nothing with the encoder, which the tests judge by it. */
#include "texture/unpack.h"

struct block {
    uint32_t codes;
    bool punches_through;
    int colours[2][4]; /* A and B: 5 bits of red, green and blue, and 4 of alpha. */
};

static int morton_index(int x, int y, int columns, int rows)
{
    int index = 0;
    int place = 0;
    for (int bit = 0; 1 << bit < columns || 1 << bit < rows; bit++) {
        if (1 << bit < rows)
            index |= (y >> bit & 1) << place++;
        if (1 << bit < columns)
            index |= (x >> bit & 1) << place++;
    }
    return index;
}

static int five_bits(int word, int shift, int bits)
{
    int field = word >> shift & ((1 << bits) - 1);
    return (field << bits | field) >> (2 * bits - 5);
}

/* The lowest bit of colour A's word is the mode, at the cost of its blue. */
static void read_colour(const uint8_t *bytes, int stolen_bits, int *colour)
{
    int word = (int)little_endian(bytes, 2);
    bool opaque = word >> 15;
    int bits = opaque ? 5 : 4;
    colour[0] = five_bits(word, 2 * bits, bits);
    colour[1] = five_bits(word, bits, bits);
    colour[2] = five_bits(word, stolen_bits, bits - stolen_bits);
    colour[3] = opaque ? 15 : (word >> 12) * 2;
}

static struct block read_block(const uint8_t *bytes)
{
    struct block block = { .codes = little_endian(bytes, 4), .punches_through = bytes[4] & 1 };
    read_colour(bytes + 4, 1, block.colours[0]);
    read_colour(bytes + 6, 0, block.colours[1]);
    return block;
}

/* x and y count from the middle of the first of the four blocks around the pixel. */
static void decode_pixel(const struct block *around, int x, int y, uint8_t *pixel)
{
    int sums[2][4] = { 0 };
    for (int corner = 0; corner < 4; corner++) {
        int weight = (corner % 2 ? x : 4 - x) * (corner / 2 ? y : 4 - y);
        for (int c = 0; c < 4; c++) {
            sums[0][c] += weight * around[corner].colours[0][c];
            sums[1][c] += weight * around[corner].colours[1][c];
        }
    }
    static const int eighths[2][4] = { { 0, 3, 5, 8 }, { 0, 4, 4, 8 } };
    const struct block *own = &around[y / 2 * 2 + x / 2];
    unsigned code = own->codes >> 2 * ((y + 2) % 4 * 4 + (x + 2) % 4) & 3;
    int mix = eighths[own->punches_through][code];
    for (int c = 0; c < 4; c++) {
        int ends[2];
        for (int end = 0; end < 2; end++) {
            int sum = sums[end][c];
            ends[end] = c < 3 ? sum / 2 + sum / 64 : sum + sum / 16;
        }
        pixel[c] = (ends[0] * (8 - mix) + ends[1] * mix) / 8;
    }
    if (own->punches_through && code == 2)
        pixel[3] = 0;
}

/* The square between the middles of four blocks, which wraps round at the edges. */
static void decode_square(const uint8_t *blocks, enum pvrtc_order order, int column, int row,
                          const struct image *picture)
{
    int columns = picture->width / 4, rows = picture->height / 4;
    struct block around[4];
    for (int corner = 0; corner < 4; corner++) {
        int x = (column + corner % 2) % columns, y = (row + corner / 2) % rows;
        size_t at = order == PVRTC_ROWS ? y * columns + x : morton_index(x, y, columns, rows);
        around[corner] = read_block(blocks + 8 * at);
    }
    for (int y = 0; y < 4; y++)
        for (int x = 0; x < 4; x++)
            decode_pixel(around, x, y,
                         image_at(picture, (4 * column + 2 + x) % picture->width,
                                  (4 * row + 2 + y) % picture->height));
}

void unpack_pvrtc(const uint8_t *blocks, enum pvrtc_order order, const struct image *picture)
{
    for (int row = 0; row < picture->height / 4; row++)
        for (int column = 0; column < picture->width / 4; column++)
            decode_square(blocks, order, column, row, picture);
}
