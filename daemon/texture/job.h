/* What is to be encoded as a texture, and how. */
#ifndef TEXTURE_JOB_H
#define TEXTURE_JOB_H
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
    bool is_data;   /* Mip levels are plain averages, not of linear light weighted by alpha. */
    bool is_normal; /* They are directions, of length 1. */
    int plane;      /* Of the format's: 0 is the colour, and 1 the alpha as grey. */
    bool is_patch;  /* PVRTC blocks stay in rows, where a page has them in Morton order. */
    const struct mip_bleeding *bleeding; /* Or NULL. Only with mip levels. */
    struct pool *pool;                   /* Shares the work; or NULL. */
};

#endif
