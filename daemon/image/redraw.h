/* Makes a sprite again after some rows of its source have changed, without reading the others. */
#ifndef IMAGE_REDRAW_H
#define IMAGE_REDRAW_H
#include "image/sprite.h"

/* Some rows of a picture, at its whole width. */
struct strip {
    int y, height;
};

bool redraw_is_possible(const struct sprite_spec *spec);

/* The rows of the source that sprite_redraw reads, which include those that changed. */
struct strip redraw_inputs(struct size source, const struct sprite_spec *spec,
                           struct strip changed);

/* Gives just what sprites_make would. `earlier` was made by the same spec before the change, and
 * only the rows of redraw_inputs need be set in `source`. If it `may_take` that and has its size,
 * the sprite is made in its place, and the source is left empty. */
bool sprite_redraw(struct image *source, bool may_take, const struct sprite_spec *spec,
                   struct strip changed, const struct sprite *earlier, struct sprite *sprite,
                   struct error *err);

#endif
