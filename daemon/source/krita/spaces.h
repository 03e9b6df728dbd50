/* The colour spaces in which Krita stores pixels. */
#ifndef SOURCE_KRITA_SPACES_H
#define SOURCE_KRITA_SPACES_H
#include "image/colour.h"

enum krita_model { KRITA_RGB, KRITA_GREY, KRITA_INKS };

struct krita_space {
    const char *name;
    enum krita_model model;
    int sample_size; /* In bytes, little-endian. */
    bool is_float;
};

enum { KRITA_MAX_PIXEL_SIZE = 16 };

const struct krita_space *krita_space_named(const char *name); /* NULL if it is not read. */
size_t krita_pixel_size(const struct krita_space *space);
bool krita_is_transparent(const struct krita_space *space, const uint8_t *pixel);

/* The space with that ICC profile, which may be empty, as image/colour.h knows it. */
struct colour_space krita_colours(const struct krita_space *space, struct bytes profile);

enum { KRITA_TILE_SIDE = 64, KRITA_TILE_AREA = KRITA_TILE_SIDE * KRITA_TILE_SIDE };

/* Fills an image of no more than a tile's area from stored pixels, whose rows are `stride` bytes
 * apart. They are converted to sRGB unless `colours` is NULL; else it must be COLOUR_OTHER. */
void krita_convert(const struct krita_space *space, const struct colour_space *colours,
                   const uint8_t *pixels, size_t stride, const struct image *into);

#endif
