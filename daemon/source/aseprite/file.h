/* An Aseprite file, read and checked but not inflated, and its frames as trees of layers. */
#ifndef SOURCE_ASEPRITE_FILE_H
#define SOURCE_ASEPRITE_FILE_H
#include "source/layers/blend.h"
#include "source/layers/layers.h"

enum { ASE_NO_GROUP = LAYER_NO_GROUP, ASE_COLOURS = 256 };

struct ase_layer {
    struct bytes name;
    int group; /* The index of the layer that holds it. */
    bool is_group, is_background;
    bool is_shown; /* It is visible, as are the groups above it, and is no reference layer. */
    enum blend_mode blend;
    int opacity;
    uint32_t tileset_id;
};

/* Pixels or tile numbers as the file has them. */
struct ase_data {
    struct bytes bytes;
    bool is_packed;
    size_t size;          /* Once inflated. */
    struct digest digest; /* Of `bytes`. */
};

struct ase_tileset {
    uint32_t id, count;
    struct size tile;
    struct ase_data data; /* Empty if the tiles are in another file. */
};

struct ase_cel {
    int layer, x, y, z, opacity;
    struct size size;    /* In pixels, or in tiles. */
    struct rect covered; /* Of the canvas. */
    struct ase_data data;
    bool is_tilemap;
    size_t tileset; /* An index. */
    uint32_t number_mask, flip_x, flip_y, flip_diagonal;
};

/* A slice's key, in pixels of the canvas. It holds until a later frame has one. */
struct ase_mark {
    bool is_key, is_shown;
    int64_t x, y, width, height;
};

struct ase_frame {
    int milliseconds;
    struct ase_cel *cels; /* Of shown layers, sorted by layer. */
    size_t cel_count;
    struct ase_mark pivot, centre;
    struct rgba palette[ASE_COLOURS];
};

struct ase_tag {
    struct bytes name;
    int from, to; /* Frames that exist, with from <= to. */
    bool is_reversed, is_ping_pong;
};

struct aseprite {
    struct size size;
    int pixel_bytes; /* 4 for RGBA, 2 for grey and alpha, 1 for an index. */
    int transparent_index;
    bool blends_groups; /* A group is flattened on its own, and has a mode and an opacity. */
    struct bytes colour_profile; /* ICC, or empty. */
    int64_t pixels_drawn;
    struct ase_layer *layers;
    struct ase_tileset *tilesets;
    struct ase_frame *frames;
    struct ase_tag *tags;
    json_t *slices, *boxes_by_frame; /* See boxes.h. */
    size_t layer_count, tileset_count, frame_count, tag_count;
};

bool aseprite_has_signature(struct bytes bytes);

/* The result borrows the bytes. Free it after a failure too. */
bool aseprite_read(struct bytes bytes, struct aseprite *file, struct error *err);
void aseprite_free(struct aseprite *file);

/* Gives the compositor the file's frames. */
struct painter *painter_new(const struct aseprite *file);
void painter_free(struct painter *painter);

/* All the file's layers, at their own indices, without pixels. */
const struct layer_tree *painter_layers(const struct painter *painter);

/* What one frame draws, lent until the next call. Each `pixels.index` is of a layer of the file. */
const struct layer_tree *painter_frame(struct painter *painter, size_t index);

#endif
