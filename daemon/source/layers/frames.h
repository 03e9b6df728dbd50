/* Adds frames that are drawn from layers to products, or repeats those that have not changed. */
#ifndef SOURCE_LAYERS_FRAMES_H
#define SOURCE_LAYERS_FRAMES_H
#include "source/layers/compositor.h"

struct framer {
    struct product *products;
    const struct order *orders;
    size_t count;
    struct bytes colour_profile;
    struct digest profile_digest;
    struct compositor compositor;
    int64_t *pixels_kept; /* For each order. */
};

struct framer framer_new(struct product *products, const struct order *orders, size_t count,
                         struct bytes colour_profile);

/* Adds the survey's chosen layers as one frame. The notes may be NULL. */
bool framer_add(struct framer *framer, const struct survey *survey, const char *name, json_t *notes,
                struct error *err);
void framer_free(struct framer *framer);

#endif
