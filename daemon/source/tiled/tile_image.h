/* The images of a Tiled file: where each tile goes in the scaled one, and drawing that.
 * Private to tiled*.c. */
#ifndef SOURCE_TILED_TILE_IMAGE_H
#define SOURCE_TILED_TILE_IMAGE_H
#include "source/source.h"

enum { NO_COLOUR_KEY = -1 };

struct cut {
    struct rect from, to;
};

/* A shared block (base/memory.h). */
struct sheet {
    const struct source_input *input;
    int32_t colour_key; /* 0xRRGGBB. */
    struct size size;   /* As made. */
    int rim;            /* How far each cut's edge is repeated round it. */
    struct cut *cuts;
    size_t count;
};

struct sheet *sheet_new(const struct source_input *input, int32_t colour_key);
bool sheet_equal(const struct sheet *a, const struct sheet *b);

/* One of these three lays out a new sheet. */
void sheet_lay_whole(struct sheet *sheet, struct size size);
/* Keeps the rows and columns. Tiles that had any spacing get a rim. */
bool sheet_lay_grid(struct sheet *sheet, struct grid grid, const struct order *order,
                    struct error *err);
/* Finds room for cuts that have only their `from`. */
void sheet_lay_cuts(struct sheet *sheet, const struct order *order);

/* Adds the sheet to the product, under its input's name. `picture` is that input, decoded. */
bool sheet_draw(const struct sheet *sheet, const struct image *picture, const struct order *order,
                struct product *product, struct error *err);

/* Turns the colour key into alpha, which scaling then keeps from smearing. */
void sheet_apply_key(const struct sheet *sheet, const struct image *picture);

#endif
