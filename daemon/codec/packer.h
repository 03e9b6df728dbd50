/* Makes a zlib stream piece by piece, with either of two libraries. Private to codec/. */
#ifndef CODEC_PACKER_H
#define CODEC_PACKER_H
#include "base/buffer.h"

/* In place of one of libdeflate's levels: ISA-L, which is several times as fast as the least of
 * them. Its bytes depend on the CPU, and a stream's first piece must have PACKER_LEAST_PIECE. */
enum { PACKER_FASTEST = 0, PACKER_LEAST_PIECE = 5 };

struct packer;

struct packer *packer_new(int level, struct error *err);
void packer_free(struct packer *packer); /* Takes NULL. */

/* Appends to *out. After the last piece, the next begins another stream. At libdeflate's levels a
 * piece cannot refer to the one before, so pieces should be large. */
bool packer_add(struct packer *packer, struct bytes piece, bool is_last, struct buffer *out,
                struct error *err);

#endif
