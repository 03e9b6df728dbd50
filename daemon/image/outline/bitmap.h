/* One bit for each pixel: whether it must be covered. */
#ifndef IMAGE_OUTLINE_BITMAP_H
#define IMAGE_OUTLINE_BITMAP_H
#include "image/image.h"
#include "image/outline/point.h"

/* Bits past the width are clear, and there is at least one in each row. */
struct bitmap {
    int width, height;
    size_t pitch;
    uint64_t *words;
};

/* These fail for want of memory. The caller frees `words`. */
bool bitmap_create(struct bitmap *bitmap, int width, int height);
bool bitmap_of_alpha(struct bitmap *bitmap, const struct image *image);
bool bitmap_copy(struct bitmap *copy, const struct bitmap *bitmap);

/* Sets the eight neighbours of each set bit. */
void bitmap_grow(struct bitmap *bitmap);
/* Makes one bit of each two by two, set if any of them is. */
void bitmap_halve(struct bitmap *bitmap);
/* Sets a line of bits, each of which shares a side with the next. */
void bitmap_draw_line(struct bitmap *bitmap, struct point from, struct point to);

/* The set bits of a row that are left of `end`. */
int bitmap_count_row(const struct bitmap *bitmap, int y, int end);
int64_t bitmap_count(const struct bitmap *bitmap);

/* A pixel's reach is where bilinear filtering gives it weight: less than one from its centre, both
 * across and down. The triangle runs clockwise, or is a line with two corners the same. */
bool pixel_reaches(struct point pixel, const struct point triangle[3]);
/* Finds a set pixel that reaches the triangle. */
bool bitmap_reaches(const struct bitmap *bitmap, const struct point triangle[3],
                    struct point *pixel);

static inline uint64_t *bitmap_row(const struct bitmap *bitmap, int y)
{
    return bitmap->words + (size_t)y * bitmap->pitch;
}

/* False outside. */
static inline bool bitmap_get(const struct bitmap *bitmap, int x, int y)
{
    return (unsigned)x < (unsigned)bitmap->width && (unsigned)y < (unsigned)bitmap->height &&
           bitmap_row(bitmap, y)[(unsigned)x / 64] >> (unsigned)x % 64 & 1;
}

static inline void bitmap_set(struct bitmap *bitmap, int x, int y)
{
    bitmap_row(bitmap, y)[x / 64] |= UINT64_C(1) << x % 64;
}

#endif
