/* Scales glyphs one by one onto new pages, with a clear pixel round each. Private to source/. */
#ifndef SOURCE_FONT_PAGE_H
#define SOURCE_FONT_PAGE_H
#include "source/source.h"

struct glyph {
    int line; /* For errors. */
    int page;
    int layer; /* 0 for all channels; in a packed font, 1 to 4 for red, green, blue or alpha. */
    struct rect from, to;
    /* A point p pixels into `from` lands p * scale + shift into `to`; across, then down. */
    double scale[2], shift[2];
};

/* Refuses a glyph that is not within its page. */
bool glyph_check(const struct glyph *glyph, const struct source_input *page, struct error *err);

/* Sets the size of each `to`, for `shrink` times the scale that is wanted. */
typedef void glyph_measurer(void *context, double shrink);

struct glyph_layout {
    bool square;
    int limit; /* The device's largest texture, or 0. */

    /* The results: */
    struct size size; /* Of every page. Its sides are powers of two. */
    double shrink;    /* Below 1 if the glyphs had to be made smaller for the limit. */
};

/* Has the glyphs measured, and sets the place of each `to`. Equal glyphs share a place, and the
 * order of the glyphs decides nothing. */
bool glyphs_arrange(struct glyph *glyphs, size_t count, glyph_measurer *measure, void *context,
                    struct glyph_layout *layout, struct error *err);

/* Charges the product for drawing the arranged glyphs, on so many pages of that size. */
bool glyphs_charge(struct product *product, const struct glyph *glyphs, size_t count,
                   int page_count, struct size size, struct error *err);

struct glyph_page {
    const char *name;
    int number;
    struct size size;
    bool data; /* The channels are not colour and alpha. */
};

/* Draws the checked and arranged glyphs of one page, and adds it to the product as a file. */
bool glyphs_add_page(struct product *product, const struct glyph_page *page,
                     const struct image *source, const struct glyph *glyphs, size_t count,
                     struct error *err);

#endif
