/* The difference between two snapshots of a profile. Any thread. */
#ifndef MODEL_CHANGE_H
#define MODEL_CHANGE_H
#include "model/patch.h"

/* A shared block. */
struct atlas_change {
    struct buffer *text;
    struct patches patches;
};

/* Either atlas may be NULL. NULL where a client would see no difference. */
struct atlas_change *atlas_change_between(const struct atlas *old, struct atlas *new,
                                          bool was_repacked);

#endif
