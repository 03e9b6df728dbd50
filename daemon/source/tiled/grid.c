#include "source/tiled/grid.h"

#include "source/tiled/rescale.h"

bool map_grid_read(const xmlNode *map, struct map_grid *grid, struct error *err)
{
    bool is_hexagonal = tiled_says(map, "orientation", "hexagonal");
    *grid = (struct map_grid){
        .is_staggered = is_hexagonal || tiled_says(map, "orientation", "staggered"),
        .shifts_columns = tiled_says(map, "staggeraxis", "x"),
        .is_hexagonal = is_hexagonal,
    };
    return tiled_read_tile_size(map, &grid->tile, err) &&
           (!is_hexagonal || tiled_read(map, "hexsidelength", 0, &grid->hex_side, err));
}

/* Tiled, since 1.10.1, lays out a staggered grid in steps of one slope, rounded down, and one flat
 * side. Only the axis that is staggered has such a side. */
static int step_of(int tile_side, int hex_side)
{
    return MAX((tile_side - hex_side) / 2 + hex_side, 1);
}

static struct size steps_of(const struct map_grid *grid)
{
    return (struct size){ step_of(grid->tile.width, grid->shifts_columns ? grid->hex_side : 0),
                          step_of(grid->tile.height, grid->shifts_columns ? 0 : grid->hex_side) };
}

/* The step is rounded down, so that the cells' slopes overlap rather than part. */
static int rescale_hex_side(int hex_side, int old_side, int new_side)
{
    int step = (int)MIN((int64_t)step_of(old_side, hex_side) * new_side / old_side, new_side);
    return MAX(step - (new_side - step), 0);
}

struct ratio map_grid_rescale(struct map_grid *grid, const struct order *order)
{
    const struct map_grid old = *grid;
    grid->tile = order_size(order, old.tile);
    if (!old.is_staggered)
        return ratio_between(old.tile, grid->tile);
    if (old.is_hexagonal)
        grid->hex_side = old.shifts_columns
                             ? rescale_hex_side(old.hex_side, old.tile.width, grid->tile.width)
                             : rescale_hex_side(old.hex_side, old.tile.height, grid->tile.height);
    return ratio_between(steps_of(&old), steps_of(grid));
}

void map_grid_remember(const struct map_grid *grid, struct facts *facts)
{
    if (!facts->details)
        facts->details = json_object();
    json_object_set_new(facts->details, "grid",
                        json_pack("[iibbbi]", grid->tile.width, grid->tile.height,
                                  grid->is_staggered, grid->shifts_columns, grid->is_hexagonal,
                                  grid->hex_side));
}

bool map_grid_recall(const struct facts *facts, struct map_grid *grid)
{
    const json_t *list = json_object_get(facts->details, "grid");
    *grid = (struct map_grid){
        .tile = { (int)json_integer_value(json_array_get(list, 0)),
                  (int)json_integer_value(json_array_get(list, 1)) },
        .is_staggered = json_is_true(json_array_get(list, 2)),
        .shifts_columns = json_is_true(json_array_get(list, 3)),
        .is_hexagonal = json_is_true(json_array_get(list, 4)),
        .hex_side = (int)json_integer_value(json_array_get(list, 5)),
    };
    return facts->kind == &source_tiled && list;
}
