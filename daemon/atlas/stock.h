/* The slots that are still to be placed, for finding the tallest that fits a gap in logarithmic
 * time. Private to atlas/. */
#ifndef ATLAS_STOCK_H
#define ATLAS_STOCK_H
#include <stddef.h>
#include <stdint.h>

#include "atlas/place.h"

/* One way up for all the slots of one size. Shapes are numbered tallest first, then widest. */
struct shape {
    struct size size;
    int kind;
    int twin; /* The same slots the other way up, or this shape again. */
};

struct stock {
    struct shape *shapes;
    int shape_count;
    int64_t area_left; /* Of the slots not taken. */

    struct stocked *slots;
    struct kind *kinds;
    int *narrowest; /* A binary tree of the least width in stock, with the shapes as its leaves. */
    int leaves;
};

enum { NO_SHAPE = -1 };

/* The items' sizes are those of their slots. `transpose` swaps every width and height. */
void stock_init(struct stock *stock, const struct pack_item *items, size_t count, bool rotate,
                bool transpose);
void stock_free(struct stock *stock);

/* The first shape in stock, from number `from` on, that fits the gap; or NO_SHAPE. */
int stock_find(const struct stock *stock, int from, struct size gap);

/* Returns the index of an item: of those of one size, group by group, the earliest first. */
int stock_take(struct stock *stock, int shape);
/* Undoes the last take of that shape's kind. */
void stock_put_back(struct stock *stock, int shape);

#endif
