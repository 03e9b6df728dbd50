/* What Krita's and OpenRaster's files share: a zip with an outline of the layers in XML, and the
 * editor's own flattened picture. */
#ifndef SOURCE_ZIP_PAINTING_H
#define SOURCE_ZIP_PAINTING_H
#include "source/layers/layers.h"
#include "source/source.h"
#include "source/xml.h"
#include "source/zip/archive.h"

struct painting {
    struct archive archive;
    xmlDoc *outline;
    const xmlNode *image; /* The element that has the canvas's size. */
    struct size size;
};

struct painting_format {
    const char *outline_name;
    const char *image, *width, *height; /* That element, at or just below the root, and its keys. */
    const char *remedy;                 /* For a file with no flattened picture. */
    bool (*add_layers)(struct painting *painting, const struct order *orders, size_t count,
                       struct product *products, struct error *err);
};

/* The functions of a source_kind that has a `painting`. */
bool painting_inspect(const char *path, struct bytes bytes, struct facts *facts, struct error *err);
bool painting_render(const struct source_input *input, const struct order *orders, size_t count,
                     struct product *products, struct error *err);
bool painting_decode(const struct source_input *input, struct image *picture,
                     bool *is_premultiplied, struct error *err);

#define FLATTENED_NAME "mergedimage.png"

/* For reading outlines. A number is kept within 2^28 either way. */
const xmlNode *outline_child(const xmlNode *node, const char *element); /* The first, or NULL. */
const char *outline_text(const xmlNode *node, const char *attribute, const char *otherwise);
double outline_number(const xmlNode *node, const char *attribute, double otherwise);
bool outline_says(const xmlNode *node, const char *attribute, const char *value);

/* Krita does not fade a pass-through group as a whole, but hands its opacity and its "inherit
 * alpha" to each member. */
void painting_hand_down(struct layer_tree *tree);

#endif
