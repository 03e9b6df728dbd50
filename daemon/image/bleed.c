/* Works on a mask of one bit a pixel, so that only the pixels along edges are touched. */
#include "image/bleed.h"

#include <errno.h>
#include <stdlib.h>

#include "base/memory.h"

/* Which pixels have a colour. A border of one word and one row stands for what is past the edges.
 */
struct mask {
    uint64_t *words;
    ptrdiff_t pitch;
};

/* Nearest first. */
static const struct {
    int x, y;
} neighbours[] = { { -1, 0 },  { 1, 0 },  { 0, -1 }, { 0, 1 },
                   { -1, -1 }, { 1, -1 }, { -1, 1 }, { 1, 1 } };

static uint64_t *mask_row(struct mask mask, int y)
{
    return mask.words + (y + 1) * mask.pitch + 1;
}

static void wrap_borders(struct mask mask, const struct image *image, bool across, bool down)
{
    int last = image->width - 1;
    for (int y = 0; across && y < image->height; y++) {
        uint64_t *row = mask_row(mask, y);
        row[-1] = row[last / 64] >> last % 64 << 63;
        row[image->width / 64] |= (row[0] & 1) << image->width % 64;
    }
    if (down) {
        size_t size = mask.pitch * sizeof *mask.words;
        memcpy(mask_row(mask, -1) - 1, mask_row(mask, image->height - 1) - 1, size);
        memcpy(mask_row(mask, image->height) - 1, mask_row(mask, 0) - 1, size);
    }
}

/* For each pixel of a word, the bit of the pixel `dx` to its right. */
static inline uint64_t shifted(const uint64_t *word, int dx)
{
    return dx < 0 ? word[0] << 1 | word[-1] >> 63 : dx > 0 ? word[0] >> 1 | word[1] << 63 : word[0];
}

/* Colours those of the `blank` pixels from (x, y) on that have a coloured neighbour, and returns
 * the rest. `word` holds their bits. */
static uint64_t spread_word(struct image image, int x, int y, const uint64_t *word, ptrdiff_t pitch,
                            uint64_t blank)
{
    uint8_t *out = image_at(&image, 0, y);
#pragma GCC unroll 8
    for (size_t i = 0; i < ARRAY_LEN(neighbours); i++) {
        uint64_t found = blank & shifted(word + neighbours[i].y * pitch, neighbours[i].x);
        blank &= ~found;
        for (; found; found &= found - 1) {
            int to = x + __builtin_ctzll(found);
            const uint8_t *from = image_at(&image, wrap_index(to + neighbours[i].x, image.width),
                                           wrap_index(y + neighbours[i].y, image.height));
            pixel_store(out + 4 * to, pixel_load(from) & ~ALPHA_BITS);
        }
    }
    return blank;
}

/* Colours one more ring of pixels round those in `mask`, and marks them all in `grown`. */
static void spread(const struct image *image, struct mask mask, struct mask grown)
{
    for (int y = 0; y < image->height; y++) {
        const uint64_t *word = mask_row(mask, y);
        uint64_t *out = mask_row(grown, y);
        for (int x = 0; x < image->width; x += 64, word++) {
            uint64_t in_image = UINT64_MAX >> MAX(0, x + 64 - image->width);
            uint64_t blank = ~*word & in_image;
            if (blank)
                blank = spread_word(*image, x, y, word, mask.pitch, blank);
            *out++ = ~blank & in_image;
        }
    }
}

bool bleed_copy(const struct kernels *kernels, const struct image *from, const struct image *to,
                bool wrap_across, bool wrap_down, struct error *err)
{
    ptrdiff_t pitch = howmany(to->width, 64) + 2;
    size_t size = (size_t)pitch * (to->height + 2);
    uint64_t *words = calloc(2 * size, sizeof *words);
    if (!words)
        return error_set(err, ENOMEM, "cannot hold the mask of %dx%d pixels", to->width,
                         to->height);
    struct mask masks[] = { { words, pitch }, { words + size, pitch } };

    for (int y = 0; y < to->height; y++)
        kernels->copy_visible(image_at(to, 0, y), image_at(from, 0, y), to->width,
                              mask_row(masks[0], y));
    for (int ring = 0; ring < BLEED_RADIUS; ring++) {
        wrap_borders(masks[ring % 2], to, wrap_across, wrap_down);
        spread(to, masks[ring % 2], masks[1 - ring % 2]);
    }
    free(words);
    return true;
}
