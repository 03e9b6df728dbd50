/* The pixels of one of Krita's layers or masks: a list of square tiles, each packed with LZF. */
#ifndef SOURCE_KRITA_TILES_H
#define SOURCE_KRITA_TILES_H
#include "source/krita/spaces.h"

struct tiles {
    struct bytes bytes; /* Followed by a NUL. */
    size_t pixel_size;
    int x, y; /* Of their origin, on the canvas. */
};

/* The smallest rectangle that holds all that they cover of `within`. Unpacks nothing. */
bool tiles_measure(const struct tiles *tiles, struct rect within, struct rect *bounds,
                   struct error *err);

/* Is shown the stored pixels of a piece of one tile. The piece is measured from `part`. */
typedef void tile_visitor(void *context, const uint8_t *pixels, size_t stride, struct rect piece);
bool tiles_unpack(const struct tiles *tiles, struct rect part, tile_visitor *see, void *context,
                  struct error *err);

#endif
