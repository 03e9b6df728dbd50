/* An SVG that a child process measures and draws, within a time limit and only while the work is
 * not abandoned. Any thread, but one for each drawing. */
#ifndef SOURCE_SVG_DRAWING_H
#define SOURCE_SVG_DRAWING_H
#include "image/image.h"

struct drawing;

/* The text is as for rsvg_open. NULL on failure, as when there is no librsvg. */
struct drawing *drawing_open(struct bytes text, struct error *err);
void drawing_close(struct drawing *drawing); /* Accepts NULL. */

struct size drawing_size(const struct drawing *drawing); /* At 96 pixels an inch. */

/* A new picture with straight alpha, in which each pixel of drawing_size is `scale` pixels.
 * After a failure the drawing can only be closed. */
bool drawing_paint(struct drawing *drawing, struct size size, const double scale[2],
                   struct image *picture, struct error *err);

#endif
