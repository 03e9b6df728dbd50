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

/* Takes the size of each `to`, sets its place, and gives the one size of all pages, whose sides are
 * powers of two. Equal glyphs share a place, and the order of the glyphs decides nothing. */
bool glyphs_arrange(struct glyph *glyphs, size_t count, bool square, struct size *size,
                    struct error *err);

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
