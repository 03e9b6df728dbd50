/* A sprite's map, such as its normals, made ready to lie in the same place on a further plane. */
#ifndef IMAGE_MAP_H
#define IMAGE_MAP_H
#include "image/sprite_spec.h"

struct map_spec {
    const struct image
        *source; /* The sprite as it was drawn. Its alpha weights the map's values. */
    const struct image *sprite; /* As it was made. */
    struct sprite_spec made_as;
    int x, y; /* The sprite's corner in its untrimmed size. */
    bool is_normal;
};

/* What a plane has where no map says otherwise: a flat normal, or else all zero. */
const uint8_t *map_neutral(bool is_normal);

/* Stores the direction of a vector of any length as an opaque texel. */
void map_store_normal(uint8_t *texel, float x, float y, float z);

/* Creates an image of the sprite's size from a map, of any size, of its whole untrimmed picture.
 * Values are bled round what shows of the sprite, and are neutral beyond that. */
bool map_make(const struct image *map, const struct map_spec *spec, struct image *made,
              struct error *err);

#endif
