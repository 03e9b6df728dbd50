/* Mip levels. Private to texture/. */
#ifndef TEXTURE_MIP_H
#define TEXTURE_MIP_H
#include "texture/job.h"

/* Creates the next level, each texel from its own 2x2 alone. An odd last row or column is dropped.
 * Texels of all zero stay so, and do not darken the colour bled beside them. */
bool mip_halve(const struct texture_job *job, const struct image *level, struct image *half,
               struct error *err);

/* Bleeds a level as the job says. `number` is 0 for the largest. */
bool mip_bleed(const struct texture_job *job, const struct image *level, int number,
               struct error *err);

/* The part of a level that the job wants. */
struct image mip_wanted(const struct texture_job *job, const struct image *level, int number);

#endif
