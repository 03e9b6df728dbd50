/* A texture's texels, before any container. Private to texture/. */
#ifndef TEXTURE_LEVELS_H
#define TEXTURE_LEVELS_H
#include "texture/job.h"

/* Appends `count` levels from the largest, each of atlasd_texture_size() bytes. */
bool levels_encode(const struct texture_job *job, int count, struct buffer *out, struct error *err);

#endif
