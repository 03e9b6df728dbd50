/* A small picture that stands for a large one in trials. Pure; any thread. */
#ifndef LOSSY_SAMPLE_H
#define LOSSY_SAMPLE_H
#include "image/image.h"

/* False for a picture so small that it might as well be tried itself. */
bool is_worth_sampling(const struct image *image);

/* Tiles from all over such a picture, and from the same places in any of its size. */
bool take_sample(const struct image *image, struct image *sample, struct error *err);

#endif
