/* Pixels to files. Each encoder appends to *out. */
#ifndef CODEC_ENCODE_H
#define CODEC_ENCODE_H
#include "image/image.h"

/* A picture handed over in bands, so that a page never has to exist whole. Bands may be asked for
 * in any order, and by several threads at once. */
struct rows {
    struct size size;
    /* Writes every pixel of `band`, which is as wide as the picture and starts at row y. */
    void (*fill)(const void *context, int y, const struct image *band);
    const void *context;
};

struct rows rows_of_image(const struct image *image); /* Borrows the image. */
/* For a library that needs the picture whole. Its rows have no gaps. */
bool image_of_rows(struct rows rows, struct image *image, struct error *err);

/* Each writes a palette or RGB where that keeps every texel.
 * The first is faster, but its bytes depend on the CPU. That suits a page, which is named by its
 * pixels. A file's bytes give it its name, and their count is in the manifest. */
bool encode_png(struct rows rows, struct buffer *out, struct error *err);
bool encode_png_portably(struct rows rows, struct buffer *out, struct error *err);
/* Portable, and several times as slow. Only this one holds all the rows at once. */
bool encode_png_smallest(struct rows rows, struct buffer *out, struct error *err);

/* A picture whose palette the caller has chosen. */
struct indexed_image {
    struct size size;
    const uint8_t *indices; /* A byte a pixel, with no gap between rows. */
    int colour_count;       /* 1 to 256. */
    const uint8_t *colours; /* R, G, B, A each. The file is smallest with the opaque ones last. */
};

/* Portable. `level` is libdeflate's, from 1 to 12. */
bool encode_png_indexed(const struct indexed_image *image, int level, struct buffer *out,
                        struct error *err);

bool encode_jpeg(struct rows rows, struct buffer *out, struct error *err); /* Drops alpha. */

/* The texels as the GPU takes them, in one zstd frame that states its size. */
bool encode_raw(struct rows rows, struct buffer *out, struct error *err);

#endif
