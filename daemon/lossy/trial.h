/* A file that might ship, and what decoding it showed. Private to lossy/. */
#ifndef LOSSY_TRIAL_H
#define LOSSY_TRIAL_H
#include "lossy/fidelity.h"
#include "protocol/texture.h"

/* All zero is none. */
struct trial {
    enum container container;
    struct buffer file;
    struct closeness closeness;
};

/* As encode_avif, but it fails at once if the work is abandoned, as libavif would not. */
bool trial_encode_avif(const struct image *image, int quantiser, struct buffer *out,
                       struct error *err);

/* Fails too if the work has been abandoned. */
bool trial_decode(const struct trial *trial, struct image *image, struct error *err);

/* The size that another has to be under. */
static inline size_t trial_size(const struct trial *trial)
{
    return trial->file.size ? trial->file.size : SIZE_MAX;
}

/* Leaves the smaller in *best, and frees the other's file. *trial can then be used again. */
void trial_keep_smaller(struct trial *best, struct trial *trial);

#endif
