/* A picture made ready for a page: scaled, trimmed, and bled or premultiplied.
 *
 * Colour that the source hides under alpha 0 is dropped, so pictures that look the same give the
 * same sprite. In `data` nothing is hidden: only pixels that are zero in all four channels trim. */
#ifndef IMAGE_SPRITE_H
#define IMAGE_SPRITE_H
#include "base/digest.h"
#include "image/sprite_spec.h"

struct sprite {
    struct image image;   /* Owned. Of no area if trimming left nothing. */
    int x, y;             /* The image's corner in the untrimmed result. */
    struct digest digest; /* Of the image's size and pixels. */
    bool is_opaque;
};

/* Sets the last two from the image, if the spec wants them. */
void sprite_describe(struct sprite *sprite, const struct sprite_spec *spec);

/* Makes one sprite for each spec, sharing the work between them. The result for a spec is the same
 * bytes on every CPU and whatever the other specs are. On failure nothing is left to free. */
bool sprites_make(const struct image *source, const struct sprite_spec *specs, size_t count,
                  struct sprite *sprites, struct error *err);

/* The same with the given loops, so that tests can compare them. */
struct kernels;
bool sprites_make_with(const struct kernels *kernels, const struct image *source,
                       const struct sprite_spec *specs, size_t count, struct sprite *sprites,
                       struct error *err);

/* The same for one spec. It frees the source, or where it can makes the sprite in its place. */
bool sprite_make_taking(struct image *source, const struct sprite_spec *spec, struct sprite *sprite,
                        struct error *err);

#endif
