/* Aseprite's slices as the named boxes of frames. Slices are given as the editor exports them in
 * JSON: each has a "name", "keys", and perhaps "data" and a "color". */
#ifndef SOURCE_ASEPRITE_BOXES_H
#define SOURCE_ASEPRITE_BOXES_H
#include <jansson.h>

#include "base/error.h"

/* Refuses a file with that many of them, or of their keys, if it is past the limit. */
bool aseprite_check_slices(size_t count, struct error *err);

/* A new list that has, for each frame, its "boxes" (see struct part), or null if it has none. */
json_t *aseprite_boxes(const json_t *slices, size_t frame_count, struct error *err);

#endif
