/* Pixels to GPU formats and their containers. Each encoder appends to *out.
 *
 * Encoding is local: a block's bytes depend only on its own pixels, so a rectangle of whole blocks
 * encodes to the same bytes alone as within its page. With mip levels, the blocks are those of the
 * smallest level. 16-bit formats count as 4x4 blocks, for their dither. PVRTC also depends on the
 * blocks around, wrapping at the edges, but a block of all-zero pixels always gives the same bytes.
 */
#ifndef TEXTURE_TEXTURE_H
#define TEXTURE_TEXTURE_H
#include "texture/job.h"

/* The levels from the largest, as the GPU takes them, in one zstd frame that states its size. */
bool encode_texture_raw(const struct texture_job *job, struct buffer *out, struct error *err);

/* In a container that can hold it. With mip levels it has all of them down to 1x1, as loaders need.
 */
bool encode_texture_file(const struct texture_job *job, enum container container,
                         struct buffer *out, struct error *err);

/* A PNG of the largest level as a GPU shows it, from that many planes. */
bool encode_texture_preview(const struct texture_job *job, int plane_count, struct buffer *out,
                            struct error *err);

#endif
