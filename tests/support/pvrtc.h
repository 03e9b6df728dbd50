/* A plain decoder of PVRTC1 at 4 bits a pixel, which shares nothing with the daemon's encoder. */
#ifndef SUPPORT_PVRTC_H
#define SUPPORT_PVRTC_H
#include <stdint.h>

enum pvrtc_order {
    PVRTC_MORTON, /* As files and GPUs have them. The sides are powers of two. */
    PVRTC_ROWS,   /* As in a patch. The sides are multiples of 4. */
};

/* Reads width * height / 2 bytes. Returns R, G, B, A bytes in rows, which the caller frees. */
uint8_t *pvrtc_decode(const uint8_t *blocks, int width, int height, enum pvrtc_order order);

/* The place in Morton order of block (x, y), in a level of so many columns and rows of blocks. */
int pvrtc_morton_index(int x, int y, int columns, int rows);

#endif
