/* The kinds of source file, behind one table. A kind turns bytes into frames and files.
 * All of it is pure: no files, no state, any thread. */
#ifndef SOURCE_SOURCE_H
#define SOURCE_SOURCE_H
#include <jansson.h>

#include "image/sprite.h"

/* Part of every cache key and object id. Raise it when the same input gives other output. */
enum { PIPELINE_VERSION = 1 };

/* What a file is, whatever the profile. The store remembers it for as long as the file stays. */
struct facts {
    const struct source_kind *kind;
    struct size size; /* Of the picture, or of the largest frame; zero for what has none. */
    json_t *details;  /* Owned; the kind's own notes, or NULL. */
};

/* Every setting that decides what is made of a source. */
struct order {
    double factor[2]; /* Pixels to make for each of the source's, across and down. */
    enum filter filter;
    bool trim, premultiply, wrap, data;
};

enum part_role { PART_FRAME, PART_FILE };

/* One thing that a source gives. */
struct part {
    enum part_role role;
    char *name;           /* Owned. What follows the source's own name; NULL for nothing. */
    struct digest digest; /* Of the pixels or the bytes. */

    struct size source_size; /* Untrimmed, in the source's pixels. */
    struct size size;        /* Untrimmed, as made. */
    struct rect trimmed;     /* Within `size`. */
    struct image image;      /* Owned: the pixels of `trimmed`. */

    int64_t byte_count;
};

struct product {
    struct part *parts;
    size_t count;
};

struct source_input {
    const char *path; /* Below its root. */
    struct bytes bytes;
    const struct facts *facts;
};

struct source_kind {
    const char *name;
    const char *extensions; /* For path_has_extension. */

    /* Checks the file as far as is cheap, and fills *facts, which arrive with this kind set.
     * It may name another kind there, if the bytes turn out to be that. */
    bool (*inspect)(const char *path, struct bytes bytes, struct facts *facts, struct error *err);

    /* Fills one empty product for each order, from one reading of the source. */
    bool (*render)(const struct source_input *input, const struct order *orders, size_t count,
                   struct product *products, struct error *err);
};

extern const struct source_kind source_png, source_jpeg;
/* Anything else. It has neither function: it is passed on as it is, and never read whole. */
extern const struct source_kind source_plain;

/* The config and rule files, which are read but never rendered. */
extern const struct source_kind source_settings;
struct bytes settings_text(const struct facts *facts);

const struct source_kind *source_kind_for(const char *path);
const struct source_kind *source_kind_named(const char *name); /* NULL if there is none. */

struct digest order_digest(const struct order *order);
struct size order_size(const struct order *order, struct size source_size);

/* Adds a frame to each product: the picture, made as its order says. `name` may be NULL. */
bool products_add_frame(struct product *products, const struct order *orders, size_t count,
                        const struct image *picture, const char *name, struct error *err);

size_t product_weight(const struct product *product); /* The bytes that unloading would free. */
void product_unload(struct product *product);         /* Frees the pixels and keeps the rest. */
void product_free(struct product *product);           /* Leaves it empty. */

#endif
