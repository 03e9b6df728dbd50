/* An SVG in the hands of librsvg. That needs dozens of other libraries, which would slow every
 * start, so it is loaded for the first drawing. Any thread, but one for each drawing. */
#ifndef SOURCE_SVG_DRAWING_H
#define SOURCE_SVG_DRAWING_H
#include "image/image.h"

struct drawing;

/* The text must declare no entities. It has no address, so librsvg follows only data: URIs.
 * NULL on failure, as when there is no librsvg. */
struct drawing *drawing_open(struct bytes text, struct error *err);
void drawing_close(struct drawing *drawing); /* Accepts NULL. */

struct size drawing_size(const struct drawing *drawing); /* At 96 pixels an inch. */

/* A new picture with straight alpha, in which each pixel of drawing_size is `scale` pixels. */
bool drawing_paint(const struct drawing *drawing, struct size size, const double scale[2],
                   struct image *picture, struct error *err);

/* Both are the work of GLib, which comes with librsvg. The caller frees the URI. */
char *drawing_data_uri(const char *type, struct bytes bytes, struct error *err);
bool drawing_decode_base64(const char *text, struct buffer *out, struct error *err);

#endif
