/* Rescales the tree of a Tiled file in place, and plans its images. Private to this folder. */
#ifndef SOURCE_TILED_RESCALE_H
#define SOURCE_TILED_RESCALE_H
#include "base/map.h"
#include "source/tiled/numbers.h"
#include "source/tiled/tile_image.h"

/* One file, for one order. The caller clears both maps. */
struct rescale {
    const struct source_input *input;
    const struct order *order;
    struct map *tile_images; /* By the image's name. */
    struct map *templates;   /* Parsed once each, by the path as written. */
    size_t tile_count;       /* In all the grids so far. */
    struct error *err;
};

/* How the objects of a map or a tile are scaled. The two differ only on an isometric grid, where
 * positions and shapes are measured along its axes. */
struct plane {
    struct ratio screen, ground;
};

static inline struct plane plane_of(struct ratio screen, bool is_isometric)
{
    return (struct plane){ screen, is_isometric ? (struct ratio){ screen.y, screen.y } : screen };
}

static inline struct ratio ratio_of(const struct order *order)
{
    return (struct ratio){ order->factor[0], order->factor[1] };
}

/* In tiled.c. */

/* The attribute by which the element names another file, or NULL if it names none. */
const char *tiled_link_attribute(const xmlNode *node);
bool tiled_may_be_named(const char *path);                /* By its extension. */
xmlNode *tiled_child(xmlNode *node, const char *element); /* The first, or NULL. */
bool tiled_says(const xmlNode *node, const char *name, const char *value);

/* In map.c. Links must be as they were written, and known to lead to the right kind. */

bool rescale_map(struct rescale *rescale, xmlNode *map);
bool rescale_template(struct rescale *rescale, xmlNode *template);
bool rescale_layers(struct rescale *rescale, xmlNode *parent, struct plane plane);

/* In tileset.c. */

bool rescale_tileset(struct rescale *rescale, xmlNode *tileset);
bool rescale_image_layer(struct rescale *rescale, xmlNode *layer, struct ratio by);

#endif
