/* Which frames `layers=top` and `layers=all` make of a tree, and what they are called. */
#ifndef SOURCE_LAYERS_SPLIT_H
#define SOURCE_LAYERS_SPLIT_H
#include "source/layers/survey.h"

struct split {
    char **names; /* Of the frames, from the bottom up, such as "Head/Eyes". No two are the same. */
    size_t count;
    int *frames; /* For each layer, the index of its frame, or NO_FRAME. */
};

/* Free it after a failure too. */
bool split_layers(const struct survey *survey, enum layering layering, struct split *split,
                  struct error *err);
void split_free(struct split *split);

#endif
