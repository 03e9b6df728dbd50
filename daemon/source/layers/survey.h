/* What can be told of a tree of layers without its pixels: what shows, where, and in which frame.
 */
#ifndef SOURCE_LAYERS_SURVEY_H
#define SOURCE_LAYERS_SURVEY_H
#include "source/layers/layers.h"

enum { NO_LAYER = -1, NO_FRAME = -1 };

/* One for each layer, at the same index. */
struct node {
    int first, next; /* Its lowest member that is shown, and the next such sibling up. */
    int base;        /* The layer that it is clipped to. */
    bool is_shown;   /* It is visible, as are the groups around it and its base. */
    struct rect covered;
    struct digest digest; /* Of it and its members. */

    bool is_chosen; /* It, or a member, is in the chosen frame. */
    struct rect chosen;
};

struct survey {
    const struct layer_tree *tree;
    struct node *nodes; /* With one at LAYER_NO_GROUP for the whole tree. */
};

/* It borrows the tree. */
struct survey survey_of(const struct layer_tree *tree);
void survey_free(struct survey *survey);

/* Chooses the layers whose entry in `frames` is `frame`, or all if `frames` is NULL. */
void survey_choose(const struct survey *survey, const int *frames, int frame);

/* Of everything that decides how the chosen layers are drawn; or of all but the pixels of
 * those and their masks. */
struct digest survey_digest(const struct survey *survey, bool with_pixels);

/* Whether a chosen layer is clipped to something that is not. */
bool survey_is_cut(const struct survey *survey, int index);

/* Within `part`, the bounds of what the editor has below a layer and the chosen frame lacks. */
struct rect survey_missing_below(const struct survey *survey, int index, struct rect part);

#endif
