/* Pixels in memory. Everything in image/ is pure: no files, no state that shows, any thread. */
#ifndef IMAGE_IMAGE_H
#define IMAGE_IMAGE_H
#include "base/buffer.h"
#include "base/geometry.h"

enum { IMAGE_MAX_SIDE = 32768, IMAGE_MAX_PIXELS = 16384 * 16384 };

/* R, G, B, A bytes, rows from the top. All zero is an image of no area. */
struct image {
    int width, height;
    size_t stride; /* Bytes from one row to the next. */
    uint8_t *pixels;
};

/* Refuses a size past the limits above. */
bool image_check_size(int64_t width, int64_t height, struct error *err);

/* The pixels are not cleared. A size past the limits above is refused. */
bool image_create(struct image *image, struct size size, struct error *err);
/* Likewise, but transparent. A large one takes memory only where it is then written. */
bool image_create_blank(struct image *image, struct size size, struct error *err);
void image_free(struct image *image); /* Leaves it all zero. */

bool image_is_opaque(const struct image *image);
void image_unpremultiply(const struct image *image);

/* The smallest rectangle outside which two images of one size are equal. */
struct rect image_difference(const struct image *a, const struct image *b);

static inline uint8_t *image_at(const struct image *image, int x, int y)
{
    return image->pixels + (size_t)y * image->stride + (size_t)x * 4;
}

/* A part of an image that shares its pixels, and so is not to be freed. */
static inline struct image image_view(const struct image *image, struct rect part)
{
    return (struct image){ part.width, part.height, image->stride,
                           image_at(image, part.x, part.y) };
}

#endif
