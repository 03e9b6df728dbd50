/* Cheap colour for the clear pixels that nobody sees. Pure; any thread. */
#ifndef LOSSY_HIDDEN_H
#define LOSSY_HIDDEN_H
#include "image/image.h"

/* Makes a copy in which colour runs smoothly through the clear pixels, so that a codec spends
 * nothing on edges there. Those beside a visible pixel are kept, since filtering samples them. */
bool smooth_hidden(const struct image *image, struct image *smoothed, struct error *err);

#endif
