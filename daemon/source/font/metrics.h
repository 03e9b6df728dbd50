/* What a client needs to set text in a BMFont: see protocol/metrics.h. */
#ifndef SOURCE_FONT_METRICS_H
#define SOURCE_FONT_METRICS_H
#include "source/source.h"

/* What a manifest says of a font. Its facts hold this, so that one which is only copied need not be
 * read again. */
struct font_outline {
    json_t *pages; /* Borrowed. Their paths as the font writes them, in the order of their ids. */
    int64_t metrics_size;
    bool is_data; /* Its pages hold distances, or a glyph in each channel. */
    /* Borrowed. A digest of its numbers, which unlike its bytes do not vary with line ends. */
    const char *numbers;
};

void font_remember(struct facts *facts, const struct font_outline *outline);
bool font_recall(const struct facts *facts, struct font_outline *outline); /* False for no font. */

/* Appends to *out. `made` is the font that ships for `source`, with `factor` times its pixels,
 * across and down. It says where the glyphs are; the source says how far the pen goes. */
bool font_write_metrics(struct bytes source, struct bytes made, const double factor[2],
                        struct buffer *out, struct error *err);

#endif
