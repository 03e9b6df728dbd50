/* An SVG in the hands of librsvg. That needs dozens of other libraries, which would slow every
 * start, so it is loaded at the first call. */
#ifndef SOURCE_SVG_RSVG_H
#define SOURCE_SVG_RSVG_H
#include "image/image.h"

/* These three may take any time, so only the child process calls them. See drawing.h. */

/* The text must declare no entities. It has no address, so librsvg follows only data: URIs.
 * NULL on failure. */
struct rsvg *rsvg_open(struct bytes text, struct size *size, struct error *err);
bool rsvg_paint(const struct rsvg *svg, struct size size, const double scale[2],
                struct image *picture, struct error *err);
void rsvg_close(struct rsvg *svg); /* Accepts NULL. */

/* Both are the work of GLib, which comes with librsvg. Any thread. The caller frees the URI. */
char *rsvg_data_uri(const char *type, struct bytes bytes, struct error *err);
bool rsvg_decode_base64(const char *text, struct buffer *out, struct error *err);

#endif
