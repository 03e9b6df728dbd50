/* Orders, and the products that a source gives to fill them. */
#ifndef SOURCE_PRODUCT_H
#define SOURCE_PRODUCT_H
#include <jansson.h>

#include "project/rule.h"

/* Part of every cache key and object id. Raise it when the same input gives other output,
 * or a file counts as another kind. */
enum { PIPELINE_VERSION = 9 };

/* Every setting that decides what is made of a source. */
struct order {
    double factor[2]; /* Pixels to make for each of the source's, across and down. */
    enum filter filter;
    enum layering layers; /* For a kind that has them. */
    bool trim, premultiply, wrap, data;
    int trim_threshold; /* See struct sprite_spec. */
    int mesh;           /* The most vertices of a frame's outline, or 0 for quads. */
    int mesh_margin;    /* As in outline_find. */
    bool keeps_colours; /* A colour profile in the source is not applied. */
    bool as_it_is;      /* For a sheet: its files, and not its frames. */
    bool pixels_only;   /* As in struct sprite_spec, for a frame that is known by its recipe. */
    struct grid grid;   /* In the source's pixels. */
    struct size screen; /* For a kind that needs it. */
    int limit;          /* Likewise: the device's largest texture, or 0. */
    double draw[2];     /* For a file with a LINK_ROAD: the `draw` of that image. */
    /* The frames that a rule makes nine-slices, by frame_key. A recipe holds it. */
    struct map *sliced;
    struct digest sliced_digest;
};

enum part_role { PART_FRAME, PART_FILE, PART_ANIMATION };

/* One thing that a source gives. It owns what it points to. */
struct part {
    enum part_role role;
    /* NULL for the source's own name; or what follows that, such as "#3"; or `/` and a whole name.
     */
    char *name;
    struct digest digest; /* Of the pixels or the bytes. */

    struct size source_size; /* Untrimmed, in the source's pixels. */
    struct size size;        /* Untrimmed, as made. */
    struct rect trimmed;     /* Within `size`. */
    struct image image;      /* The pixels of `trimmed`. */
    struct image *maps;   /* NULL, or WIRE_MAX_MAPS of that size, in the order of the recipe's. */
    bool is_opaque;       /* All of those are. */
    struct digest origin; /* Zero, or of all that it was made from. Not stored. */
    /* Or NULL. Of a frame: "slice" and "content" (left, top, right, bottom in the source's
     * pixels), "pivot" (x, y from 0 to 1, y down), "aliases" and "boxes" (as a manifest's,
     * but in the source's pixels), "mesh" (as a manifest's, or null for a quad), and until it has
     * that, any "polygon" from its sheet ("vertices", "triangles" and the "rect" that was stored,
     * in the source's pixels). Of an animation: see
     * products_add_animation. Of a file: "shrunk", the further factor that made a font fit the
     * order's limit; or "sheet", with the "image" and, by name, the "frames" of a sheet that is
     * passed on; each has "rect" (upright), "size", "corner" (of the rect in that), "rotated" and
     * any "aliases". Of a map's image: "source_size", and for a tileset "source_grid" and "grid"
     * (a tile's width and height, the margin and the spacing). */
    json_t *notes;
    struct bands *bands; /* Or NULL. Shared, and kept only with the pixels: see bands.h. */
    struct digest bands_order;
    size_t bands_weight; /* In bytes. */

    int64_t byte_count;
    struct buffer bytes;
};

struct product {
    struct part *parts;
    size_t count;
    int64_t pixels_spent; /* See product_spend. */
    /* Or NULL. Lent to `render`, with its pixels: what an earlier save of the file gave. */
    const struct product *earlier;
    /* Or NULL. Called at least once before each frame, so that a source of many need not be in
     * memory whole. It may free the pixels of the parts so far. If it gives false, an empty part
     * may stand in for the frame. */
    bool (*wants_frame)(struct product *product);
    void *context; /* For that. */
};

/* What the rule key `frame` calls the part of that name. It is empty for the source's own.
 * The caller frees it. */
char *frame_key(const char *part_name);

/* Whether that frame is a nine-slice, by a rule for it alone or by its notes. It is then not
 * trimmed, since insets are measured from the untrimmed edges, and few engines allow for trimming.
 */
bool order_slices(const struct order *order, const char *name, const json_t *notes);

struct digest order_digest(const struct order *order);
struct size order_size(const struct order *order, struct size source_size);

struct sprite_spec order_spec(const struct order *order, struct size size);

/* Frames, glyphs and tiles may overlap or be enlarged, so a source's size does not bound its cost.
 * Both refuse what is past a limit, and are called before the work. The first takes all the frames
 * of one order, which are in memory together; the second tallies pixels to be read or drawn. */
bool frames_check_total(int64_t pixels, struct error *err);
bool product_spend(struct product *product, int64_t pixels, struct error *err);

/* Takes over the sprite, which is of that size before it is trimmed. */
struct sprite;
void product_add_sprite(struct product *product, const struct sprite *sprite,
                        struct size source_size, struct size size, const char *name, json_t *notes);

/* Adds a frame to each product: the picture, made as its order says. Name and notes may be NULL. */
bool products_add_frame(struct product *products, const struct order *orders, size_t count,
                        const struct image *picture, const char *name, json_t *notes,
                        struct error *err);
/* The same for a picture that is all zero outside `drawn`, which costs no time there. */
bool products_add_sparse_frame(struct product *products, const struct order *orders, size_t count,
                               const struct image *picture, struct rect drawn, const char *name,
                               json_t *notes, struct error *err);

/* For a source of many frames, of which a save changes few. `picture` stands for everything that
 * the next frame is drawn from. The first adds that frame as products_add_frame would, if every
 * earlier product has it in the same place, and says whether it did. The second marks a part just
 * added, for the next save. */
bool products_repeat_frame(struct product *products, const struct order *orders, size_t count,
                           struct digest picture);
void products_mark_part(struct product *products, const struct order *orders, size_t count,
                        struct digest source);
/* Like products_repeat_frame, where `picture` stands for the name too, and others may have been
 * added or removed before the frame. */
bool products_repeat_moved_frame(struct product *products, const struct order *orders, size_t count,
                                 struct digest picture);
/* Likewise, for one of a source's files. */
bool products_repeat_file(struct product *products, const struct order *orders, size_t count,
                          struct digest source);

/* Adds a whole YIELDS_PICTURE source, which is cut into cells for an order that has a grid. */
bool products_add_picture(struct product *products, const struct order *orders, size_t count,
                          const struct image *picture, json_t *notes, struct error *err);

/* The same, but frees the picture. A background then needs no second copy of its pixels. */
bool products_take_picture(struct product *products, const struct order *orders, size_t count,
                           struct image *picture, struct error *err);

/* Adds an animation to each product, after all its frames, which then form no numbered ones.
 * Its name is a part's, except that the source's own name stands without its extension. `steps` has
 * "frames", the names of parts, and "durations" in milliseconds, where 0 leaves it to the rules. */
void products_add_animation(struct product *products, size_t count, const char *name,
                            json_t *steps);
bool product_has_animations(const struct product *product);

/* Each adds a file by its whole name, or by the source's own if that is NULL.
 * The first takes over the bytes. The last encodes in the format that the name says, else as a PNG.
 */
void product_add_file(struct product *product, const char *name, struct buffer *bytes);
bool product_add_copy(struct product *product, const char *name, struct bytes bytes,
                      struct error *err);
bool product_add_image(struct product *product, const char *name, const struct image *image,
                       struct error *err);

/* Scales a picture, such as one glyph or tile, to fill `target`, with the order's filter. */
bool order_draw(const struct order *order, const struct image *picture, const struct image *target,
                struct error *err);

int64_t product_weight(const struct product *product); /* Of all its parts. */
void product_free(struct product *product);            /* Leaves it empty. */

int64_t part_weight(const struct part *part); /* The bytes that unloading frees. */
void part_unload(struct part *part);          /* Frees the pixels and bytes, and keeps the rest. */
/* Gives an unloaded part all that unloading frees, from the same part made again. */
void part_take_pixels(struct part *part, struct part *from);

#endif
