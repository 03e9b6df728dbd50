/* The images of a Tiled file: where each tile goes in the scaled one, and drawing that.
 * Private to this folder. */
#ifndef SOURCE_TILED_TILE_IMAGE_H
#define SOURCE_TILED_TILE_IMAGE_H
#include "source/source.h"

enum { NO_COLOUR_KEY = -1 };

struct cut {
    struct rect from, to;
};

/* A shared block (base/memory.h). */
struct tile_image {
    const struct source_input *input;
    int32_t colour_key; /* 0xRRGGBB. */
    struct size size;   /* As made. */
    int rim;            /* How far each cut's edge is repeated round it. */
    struct grid grid;   /* Of the source, if it was laid out by one. */
    struct cut *cuts;
    size_t count;
};

struct tile_image *tile_image_new(const struct source_input *input, int32_t colour_key);
bool tile_image_equal(const struct tile_image *a, const struct tile_image *b);

/* One of these three lays out a new image. */
void tile_image_lay_whole(struct tile_image *tiles, struct size size);
/* Keeps the rows and columns. Tiles that had any spacing get a rim. */
bool tile_image_lay_grid(struct tile_image *tiles, struct grid grid, const struct order *order,
                         struct error *err);
/* Finds room for cuts that have only their `from`. */
void tile_image_lay_cuts(struct tile_image *tiles, const struct order *order);

/* Adds the image to the product, under its input's name. `picture` is that input, decoded. */
bool tile_image_draw(const struct tile_image *tiles, const struct image *picture,
                     const struct order *order, struct product *product, struct error *err);

/* Turns the colour key into alpha, which scaling then keeps from smearing. */
void tile_image_apply_key(const struct tile_image *tiles, const struct image *picture);

#endif
