/* A PNG that has been inflated, and whose rows are then decoded only where they are wanted. */
#ifndef CODEC_PNG_ROWS_H
#define CODEC_PNG_ROWS_H
#include "base/digest.h"
#include "image/image.h"

struct png_rows;

/* NULL unless the file is sound, upright, not interlaced and of at most 8 bits; it is then left to
 * image_decode_as_seen. It borrows the file. The caller frees *canvas, in whose block the inflated
 * rows lie, and not before the last call on them. */
struct png_rows *png_rows_open(struct bytes file, bool keeps_colours, struct image *canvas);
void png_rows_close(struct png_rows *rows);

struct digest png_rows_format(const struct png_rows *rows); /* Of what turns samples into pixels. */
size_t png_rows_sample_bytes(const struct png_rows *rows);  /* In one row. */

/* Those rows as they are now, which is as the file has them until they are unfiltered. */
struct bytes png_rows_stored(const struct png_rows *rows, int y, int count);

/* Takes the samples of the row above, which are zero at the top, and gives those of the last.
 * Rows that have been unfiltered stay as they are. */
const uint8_t *png_rows_unfilter(const struct png_rows *rows, int y, int count,
                                 const uint8_t *above);

/* Turns unfiltered rows into the canvas's pixels. Other rows are lost, so it is the last call. */
void png_rows_draw(const struct png_rows *rows, int y, int count);

#endif
