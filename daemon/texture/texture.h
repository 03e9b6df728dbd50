/* Pixels to GPU formats and their containers. Each encoder appends to *out.
 *
 * Encoding is local: a block's bytes depend only on its own pixels, so a rectangle of whole blocks
 * encodes to the same bytes alone as within its page. With mip levels, the blocks are those of the
 * smallest level. 16-bit formats count as 4x4 blocks, for their dither. PVRTC also depends on the
 * blocks around, wrapping at the edges, but a block of all-zero pixels always gives the same bytes.
 */
#ifndef TEXTURE_TEXTURE_H
#define TEXTURE_TEXTURE_H
#include "base/pool.h"
#include "codec/encode.h"
#include "protocol/texture.h"

/* Halving leaves less and less of the colour that was bled round a sprite, so each level is bled
 * anew. Down to the job's last level that stays within each cell, for the sake of patches. */
struct mip_bleeding {
    const struct rect *cells; /* The blocks of each sprite. */
    size_t count;
    bool wraps;
    struct rect wanted; /* The blocks to encode. The other rows and columns only lend colour. */
};

/* How far, in texels of the largest level, a texel's colour may be bled in the levels below. */
int mip_bleeding_reach(int mip_levels);

struct texture_job {
    struct rows rows;
    enum texture texture;
    int mip_levels; /* Below the full size. */
    bool premultiplied;
    bool is_data;  /* Mip levels are plain averages, not of linear light weighted by alpha. */
    int plane;     /* Of the format's: 0 is the colour, and 1 the alpha as grey. */
    bool is_patch; /* PVRTC blocks stay in rows, where a page has them in Morton order. */
    const struct mip_bleeding *bleeding; /* Or NULL. Only with mip levels. */
    struct pool *pool;                   /* Shares the work; or NULL. */
};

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
