/* A picture's rows as a PNG stores them, made on demand. Private to codec/. */
#ifndef CODEC_PNG_SAMPLES_H
#define CODEC_PNG_SAMPLES_H
#include "codec/encode.h"
#include "codec/png_file.h"

enum { PALETTE_MAX_COLOURS = 256, PALETTE_SLOT_BITS = 11 };

struct png_palette {
    size_t count;
    uint8_t colours[PALETTE_MAX_COLOURS][3], alphas[PALETTE_MAX_COLOURS];
    struct {
        uint32_t pixel;
        uint16_t number; /* From 1; 0 in a free slot. */
    } slots[1 << PALETTE_SLOT_BITS];
};

struct png_samples {
    struct size size;
    enum png_colour colour;
    struct png_palette palette;
    const uint8_t *indices; /* If NULL, the rows come from `rows`, through `band`. */
    struct rows rows;
    struct image band;
};

/* As RGBA. On failure there is nothing to close. */
bool png_samples_open(struct png_samples *samples, struct rows rows, struct error *err);
void png_samples_of_indexed(struct png_samples *samples, const struct indexed_image *image);
void png_samples_close(struct png_samples *samples);

/* Goes over to the fewest bytes a pixel that lose nothing. Never to grey, which some engines load
 * as an alpha mask. It reads the picture only as far as that is in doubt. */
void png_samples_narrow(struct png_samples *samples);

size_t png_samples_pitch(const struct png_samples *samples); /* A row and its filter byte. */

/* Writes `count` rows from `top` on, with any filter but PNG_AVERAGE. */
void png_samples_filter(struct png_samples *samples, int top, int count, enum png_filter filter,
                        uint8_t *out);

#endif
