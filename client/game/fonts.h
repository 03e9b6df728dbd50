/* Bitmap fonts as the game sees them. A font is a file, whose bytes are its metrics, and holds on
 * the pictures that are its pages. Threads: the game's. */
#ifndef CLIENT_GAME_FONTS_H
#define CLIENT_GAME_FONTS_H
#include "client/model/handles.h"

/* A font's metrics, which have been checked, so that every record lies within them. */
struct typeface {
    const uint8_t *header, *glyphs, *kernings;
    size_t glyph_count, kerning_count;
    const float *units; /* Of quads, for each of its lengths, across and down. */
    const struct font_pages *pages;
};

/* False while there are none. Accepts NULL for `font`. */
bool atlasd_typeface_of(const struct atlasd_font *font, struct typeface *face);

const uint8_t *atlasd_typeface_glyph(const struct typeface *face, uint32_t code); /* Or NULL. */
float atlasd_typeface_kerning(const struct typeface *face, uint32_t first, uint32_t second);

#endif
