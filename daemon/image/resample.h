/* Scales a picture to several sizes in one pass over it. Private to image/. */
#ifndef IMAGE_RESAMPLE_H
#define IMAGE_RESAMPLE_H
#include "image/kernels.h"
#include "image/sprite_spec.h"

/* A picture, and where in it anything shows. */
struct visible {
    const struct image *image;
    struct rect box;
    struct span *rows; /* One for each row of the image. */
};

void visible_find(const struct kernels *kernels, const struct image *image, bool data,
                  struct visible *visible);
/* The same for an image that is all zero outside `part`. */
void visible_find_in(const struct kernels *kernels, const struct image *image, struct rect part,
                     bool data, struct visible *visible);
void visible_free(struct visible *visible);

/* The part of a scaled picture outside which it is all zero. */
struct scaled {
    const struct sprite_spec *spec;
    struct image image;
    int x, y;
};

/* Fills in each result from its spec. The specs agree on `wrap` and `data`. The caller frees the
 * images, which it has zeroed, even on failure. */
bool resample(const struct kernels *kernels, const struct visible *source, struct scaled *results,
              size_t count, struct error *err);

#endif
