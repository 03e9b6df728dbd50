/* An editor's layers, as a parser lists them without decoding any, and the frames made of them. */
#ifndef SOURCE_LAYERS_LAYERS_H
#define SOURCE_LAYERS_LAYERS_H
#include "source/layers/mode.h"
#include "source/product.h"

enum { LAYERS_MAX_COUNT = 8192, LAYERS_MAX_DEPTH = 64, LAYER_NO_GROUP = -1 };

/* Where the pixels of a layer or a mask are stored. */
struct raster {
    struct rect bounds;   /* On the canvas. It may reach outside, but no edge is beyond 2^30. */
    struct digest digest; /* Of the stored bytes, and all else that decides what they decode to. */
    size_t index;         /* The parser's own, to find them by. */
};

struct layer_mask {
    struct raster raster;
    uint8_t outside; /* Its value beyond its bounds. 255 shows the layer, and 0 hides it. */
    uint8_t density; /* 255 for its full effect. */
};

enum clipping {
    CLIP_NONE,
    CLIP_TO_BASE,  /* Photoshop's: to the nearest layer below, in its group, that is not clipped. */
    CLIP_TO_BELOW, /* Krita's "inherit alpha", or source-atop: the alpha below stays as it is. */
};

/* It owns what it points to. */
struct layer {
    char *name; /* UTF-8, as the editor shows it. */
    int group;  /* The index of the group that holds it, or LAYER_NO_GROUP. */
    bool is_visible, is_group;
    bool passes_through; /* A group whose members blend with what lies below the group. */
    uint8_t opacity, fill;
    enum blend_mode mode;
    enum clipping clipping;
    bool blends_clipped_apart; /* Photoshop's "Blend Clipped Layers as Group" is off. */
    struct raster pixels;      /* Not of a group. */
    struct layer_mask *masks;
    size_t mask_count;
    char *obstacle; /* Or NULL. See layer_refuse. */
};

struct layer_tree {
    struct size size;
    /* The members of a group are in order from the bottom up, and each comes after its group. */
    struct layer *layers;
    size_t count;
    struct bytes colour_profile; /* Borrowed. ICC, for the RGB that is decoded; or empty. */
    bool is_grey;                /* That profile is for grey instead. */
    struct digest digest;        /* Of what else decides every layer's pixels, such as a palette. */
    bool rounds_as_aseprite;

    /* Each decodes `part`, which is not empty and lies within both the canvas and the raster's
     * bounds, into zeroed memory of that size. The first gives straight alpha, and the second a
     * byte for each pixel, in rows with no gaps. The caller adds the layer's name to an error. */
    bool (*decode_pixels)(void *context, const struct raster *raster, struct rect part,
                          const struct image *into, struct error *err);
    bool (*decode_mask)(void *context, const struct raster *raster, struct rect part, uint8_t *into,
                        struct error *err);
    /* Optional. Like the raster's digest, for some of its rows, counted from its top. With it, a
     * save redraws only the rows of a frame that it changed. */
    struct digest (*digest_rows)(void *context, const struct raster *raster, int y, int count);
    void *context;
};

/* Adds a visible, opaque, empty layer on top of a group's members so far. Its index is
 * `tree->count - 1`, and the pointer holds until the next call. NULL past the limits above. */
struct layer *layer_tree_add(struct layer_tree *tree, int group, const char *name,
                             struct error *err);
void layer_add_mask(struct layer *layer, struct layer_mask mask);

/* Says that the layer cannot be drawn as its editor draws it, which is an error only if it shows.
 * The words follow its name and say what to do, as in "has layer effects; rasterize its style".
 * The first reason is kept. */
void layer_refuse(struct layer *layer, const char *format, ...) PRINTF_LIKE(2);

/* For a file whose editor mixes colours in another space than the one that its layers are decoded
 * to: refuses each layer that those frames would lay over another. */
void layer_tree_refuse_blending(struct layer_tree *tree, enum layering layering,
                                const char *remedy);

char *layer_path(const struct layer_tree *tree, int index); /* "Head/Eyes". The caller frees it. */

void layer_tree_free(struct layer_tree *tree);

/* Adds the frames that the orders' `layers` ask for, in which they all agree. It decodes only what
 * has changed since the earlier products. LAYERS_FLAT gives the whole picture, as
 * products_add_picture does. */
bool products_add_layers(struct product *products, const struct order *orders, size_t count,
                         const struct layer_tree *tree, struct error *err);

/* Draws all that is visible into a new image of the canvas's size. No profile is applied. */
bool layer_tree_flatten(const struct layer_tree *tree, struct image *picture, struct error *err);

#endif
