#include "lossy/sample.h"

#include <assert.h>
#include <string.h>

/* A tile is a whole block of AV1's, so the seams cost little. */
enum { TILE = 64, TILES_ACROSS = 6, TILE_COUNT = TILES_ACROSS * TILES_ACROSS };

static int tiles_in(const struct image *image)
{
    return (image->width / TILE) * (image->height / TILE);
}

bool is_worth_sampling(const struct image *image)
{
    return tiles_in(image) >= 4 * TILE_COUNT;
}

bool take_sample(const struct image *image, struct image *sample, struct error *err)
{
    assert(is_worth_sampling(image));
    if (!image_create(sample, (struct size){ TILES_ACROSS * TILE, TILES_ACROSS * TILE }, err))
        return false;
    for (int i = 0; i < TILE_COUNT; i++) {
        /* Evenly down, and across by the golden ratio, which no grid of sprites keeps step with. */
        int row = (2 * i + 1) * (image->height / TILE) / (2 * TILE_COUNT);
        int column = i * 618 % 1000 * (image->width / TILE) / 1000;
        for (int y = 0; y < TILE; y++)
            memcpy(image_at(sample, i % TILES_ACROSS * TILE, i / TILES_ACROSS * TILE + y),
                   image_at(image, column * TILE, row * TILE + y), (size_t)TILE * 4);
    }
    return true;
}
