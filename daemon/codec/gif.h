/* Private to codec/. */
#ifndef CODEC_GIF_H
#define CODEC_GIF_H
#include "codec/encode.h"

/* A picture that a GIF cannot hold, by its colours or its soft edges, is written as a PNG. Loaders
 * of GIFs go by a file's first bytes, and games by its name. */
bool encode_gif_if_exact(struct rows rows, struct buffer *out, struct error *err);

#endif
