/* Triangles that cover what a sprite shows, and as little else as can be found.
 *
 * They cover each pixel whose alpha is not 0 and the half pixel round it that bilinear filtering
 * reaches, as far as the image's edges and never past them. They do not overlap, and all run
 * clockwise as the picture is seen. The result is the same on every platform. */
#ifndef IMAGE_OUTLINE_H
#define IMAGE_OUTLINE_H
#include "image/image.h"

enum {
    OUTLINE_MIN_VERTICES = 3,
    OUTLINE_MAX_VERTICES = 64,
    OUTLINE_MAX_TRIANGLES = 2 * OUTLINE_MAX_VERTICES,
};

/* Corners of pixels: from (0, 0) at the image's top left to (width, height). */
struct outline_vertex {
    uint16_t x, y;
};

/* All zero stands for the whole image, as a quad. */
struct outline {
    int vertex_count, triangle_count;
    struct outline_vertex vertices[OUTLINE_MAX_VERTICES];
    uint8_t triangles[OUTLINE_MAX_TRIANGLES][3]; /* Indices of vertices. */
};

/* `max_vertices` counts those of all pieces. `margin` is how many more pixels to cover on every
 * side of a visible one, for mipmaps or lossy blocks. False, with *outline all zero, if the image
 * is better drawn as a quad: nothing is visible, or too little would be saved. */
bool outline_find(const struct image *image, int max_vertices, int margin, struct outline *outline);

#endif
