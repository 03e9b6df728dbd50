/* The images of a Tiled or LDtk file: where each tile goes in the scaled one, and drawing that. */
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

static inline bool order_is_scaled(const struct order *order)
{
    return order->factor[0] != 1 || order->factor[1] != 1;
}

/* LINK_OWNS for an image that can be rescaled, and LINK_AS_IS for any other. */
enum link_role tile_image_role(const char *path);
/* For the caller to free: the path as it ships. An editor's own file gains ".png". */
char *tile_image_name(const char *path);

struct tile_image *tile_image_new(const struct source_input *input, int32_t colour_key);
bool tile_image_equal(const struct tile_image *a, const struct tile_image *b);

/* One of these three lays out a new image. */
void tile_image_lay_whole(struct tile_image *tiles, struct size size);
/* Keeps the `count` of columns and rows, of which the last may be cut short by the image's edge.
 * Tiles that had any spacing get a rim. */
bool tile_image_lay_grid(struct tile_image *tiles, struct grid grid, struct size count,
                         const struct order *order, struct error *err);
/* Finds room for cuts that have only their `from`. */
void tile_image_lay_cuts(struct tile_image *tiles, const struct order *order);

/* Adds its tiles to the total of one file, and refuses a total past the limit. */
bool tile_image_tally(const struct tile_image *tiles, size_t *total, struct error *err);

/* Adds the image to each product, and decodes it at most once. For each order, `layouts` has
 * tile_images by their input's name; an image that it lacks keeps its size. */
bool tile_image_add(const struct source_input *image, struct map *const *layouts,
                    const struct order *orders, size_t count, struct product *products,
                    struct error *err);

#endif
