/* Draws the chosen layers of a tree, touching only what they cover. */
#ifndef SOURCE_LAYERS_COMPOSITOR_H
#define SOURCE_LAYERS_COMPOSITOR_H
#include "source/layers/survey.h"

/* All zero is ready, for any number of trees of one size. */
struct compositor {
    struct image canvas;
    struct rect drawn; /* The canvas is transparent outside this. */
    int64_t pixels_spent;
};

/* Replaces what is on the canvas. After a failure the compositor can only be freed. */
bool compositor_draw(struct compositor *compositor, const struct survey *survey, struct error *err);
bool compositor_draw_part(struct compositor *compositor, const struct survey *survey,
                          struct rect part, struct error *err);
void compositor_free(struct compositor *compositor);

/* Refuses at once a tree in which a layer shows that has an obstacle, or that is past the limit. */
bool compositor_accepts(const struct survey *survey, struct error *err);

#endif
