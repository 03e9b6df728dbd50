/* EXIF's eight ways in which stored pixels may have to be mirrored and turned. */
#ifndef IMAGE_ORIENTATION_H
#define IMAGE_ORIENTATION_H
#include "image/image.h"

/* What gives the upright picture, in this order. All zero leaves it as it is stored. */
struct orientation {
    bool flips_across, flips_down, transposes;
};

/* Damaged EXIF data says nothing. */
struct orientation orientation_in_exif(struct bytes exif);

static inline bool orientation_is_upright(struct orientation orientation)
{
    return !orientation.flips_across && !orientation.flips_down && !orientation.transposes;
}

struct size orientation_size(struct orientation orientation, struct size stored);

/* Replaces the image. On failure it is left as it was. */
bool orientation_apply(struct orientation orientation, struct image *image, struct error *err);

#endif
