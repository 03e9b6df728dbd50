/* Art that is worth an outline. */
#ifndef SYSTEM_MESHES_ART_H
#define SYSTEM_MESHES_ART_H
#include "tests/support/art.h"

/* A hard-edged arrowhead with a dot beside it, in a clear margin that is uneven. It has no
 * symmetry. `notch` is how much of its length, in percent, is cut from its back. */
struct picture picture_arrow(int width, int height, int notch);
void save_arrow(const char *path, int width, int height, int notch);

#endif
