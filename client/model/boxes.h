/* A frame's named boxes, in the units of quads. They are one block that holds no pointer, so that
 * two can be compared as bytes. */
#ifndef CLIENT_MODEL_BOXES_H
#define CLIENT_MODEL_BOXES_H
#include "client/atlasd.h"

struct boxes {
    size_t size, count; /* The size is that of the whole block, which ends with the texts. */
    struct stored_box {
        struct atlasd_named_box box; /* Without its texts. */
        size_t name, data;           /* From the start of the block. */
    } at[];
};

#endif
