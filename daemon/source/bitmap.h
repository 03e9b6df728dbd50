/* What a PNG's or JPEG's metadata means for passing on its own bytes. */
#ifndef SOURCE_BITMAP_H
#define SOURCE_BITMAP_H
#include "image/colour.h"
#include "source/source.h"

/* It has no metadata that must not ship, so its bytes will do for its picture under any rules. */
bool bitmap_is_bare(const struct facts *facts);

/* Its picture is the pixels as they are coded, so a JPEG only needs its metadata left out. */
bool bitmap_is_as_stored(const struct facts *facts, bool keeps_colours);

/* As product_add_copy, for a linked picture that other profiles get by way of source_decode. It is
 * stripped or written anew if it would not otherwise look as it does in those. */
bool bitmap_pass_on(struct product *product, const char *name, const struct source_input *input,
                    struct error *err);

/* For `inspect`: warns of a colour space that cannot be used. */
void bitmap_note_colours(struct facts *facts, enum colour_verdict colours);

/* What is lost of a picture that is read all the same, or NULL. */
const char *bitmap_warning(const struct facts *facts);

#endif
