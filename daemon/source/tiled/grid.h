/* A map's grid, and how it rounds when scaled. Private to tiled*.c. */
#ifndef SOURCE_TILED_GRID_H
#define SOURCE_TILED_GRID_H
#include "source/source.h"
#include "source/tiled/numbers.h"

struct map_grid {
    struct size tile;
    bool is_staggered;   /* Every second row is shifted, as in a hexagonal map too. */
    bool shifts_columns; /* Columns are, in place of rows. */
    bool is_hexagonal;
    int hex_side;
};

bool map_grid_read(const xmlNode *map, struct map_grid *grid, struct error *err);

/* Gives the ratio that keeps a point on the tile where it was, which the order's factor does not.
 */
struct ratio map_grid_rescale(struct map_grid *grid, const struct order *order);

/* A map's facts hold its grid, so that a world need not parse each of its maps. */
void map_grid_remember(const struct map_grid *grid, struct facts *facts);
bool map_grid_recall(const struct facts *facts, struct map_grid *grid); /* False if it is no map. */

#endif
