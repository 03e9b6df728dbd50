/* Time spent on a smaller PNG. */
#ifndef CODEC_OPTIMIZE_H
#define CODEC_OPTIMIZE_H
#include "image/image.h"

/* Replaces what encode_png wrote by a smaller PNG, if it finds one. Every texel stays as it is,
 * the colour under transparent ones too. */
bool png_optimize(struct buffer *file, struct error *err);

#endif
