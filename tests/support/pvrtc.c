#include "tests/support/pvrtc.h"

#include <stdbool.h>
#include <stdlib.h>

struct block {
    uint32_t codes;
    bool punches_through;
    int colours[2][4]; /* A and B: 5 bits of red, green and blue, and 4 of alpha. */
};

int pvrtc_morton_index(int x, int y, int columns, int rows)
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
    int word = bytes[0] | bytes[1] << 8;
    bool opaque = word >> 15;
    int bits = opaque ? 5 : 4;
    colour[0] = five_bits(word, 2 * bits, bits);
    colour[1] = five_bits(word, bits, bits);
    colour[2] = five_bits(word, stolen_bits, bits - stolen_bits);
    colour[3] = opaque ? 15 : (word >> 12) * 2;
}

static struct block read_block(const uint8_t *bytes)
{
    struct block block = { .punches_through = bytes[4] & 1 };
    for (int i = 0; i < 4; i++)
        block.codes |= (uint32_t)bytes[i] << 8 * i;
    read_colour(bytes + 4, 1, block.colours[0]);
    read_colour(bytes + 6, 0, block.colours[1]);
    return block;
}

static void decode_pixel(const struct block *blocks, int columns, int rows, int x, int y,
                         uint8_t *pixel)
{
    int sums[2][4] = { 0 };
    int from_x = x + 4 * columns - 2;
    int from_y = y + 4 * rows - 2;
    for (int corner = 0; corner < 4; corner++) {
        int right = corner % 2;
        int down = corner / 2;
        int weight = (right ? from_x % 4 : 4 - from_x % 4) * (down ? from_y % 4 : 4 - from_y % 4);
        const struct block *near =
            &blocks[(from_y / 4 + down) % rows * columns + (from_x / 4 + right) % columns];
        for (int c = 0; c < 4; c++) {
            sums[0][c] += weight * near->colours[0][c];
            sums[1][c] += weight * near->colours[1][c];
        }
    }
    static const int eighths[2][4] = { { 0, 3, 5, 8 }, { 0, 4, 4, 8 } };
    const struct block *own = &blocks[y / 4 * columns + x / 4];
    unsigned code = own->codes >> 2 * (y % 4 * 4 + x % 4) & 3;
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

uint8_t *pvrtc_decode(const uint8_t *blocks, int width, int height, enum pvrtc_order order)
{
    int columns = width / 4;
    int rows = height / 4;
    struct block *read = calloc((size_t)columns * rows, sizeof *read);
    uint8_t *pixels = malloc((size_t)width * height * 4);
    if (!read || !pixels)
        abort();
    for (int y = 0; y < rows; y++) {
        for (int x = 0; x < columns; x++) {
            int in_rows = y * columns + x;
            size_t at = order == PVRTC_ROWS ? in_rows : pvrtc_morton_index(x, y, columns, rows);
            read[in_rows] = read_block(blocks + 8 * at);
        }
    }
    for (int y = 0; y < height; y++) {
        for (int x = 0; x < width; x++)
            decode_pixel(read, columns, rows, x, y, pixels + ((size_t)y * width + x) * 4);
    }
    free(read);
    return pixels;
}
