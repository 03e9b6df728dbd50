/* Appending a PNG's chunks to a buffer. Private to codec/. */
#ifndef CODEC_PNG_CHUNKS_H
#define CODEC_PNG_CHUNKS_H
#include "codec/png_file.h"

void png_put_number(uint8_t *at, size_t number);

/* The signature and IHDR, for 8 bits a channel. */
bool png_put_header(struct buffer *out, struct size size, enum png_colour colour,
                    struct error *err);
bool png_put_chunk(struct buffer *out, const char *type, struct bytes body, struct error *err);

/* For a body that is written in place. `start` is the buffer's size before the chunk began. */
bool png_begin_chunk(struct buffer *out, const char *type, struct error *err);
bool png_end_chunk(struct buffer *out, size_t start, struct error *err);

#endif
