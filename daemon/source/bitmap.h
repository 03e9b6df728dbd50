/* Picture files that a codec reads, and what their format and metadata mean for passing them on. */
#ifndef SOURCE_BITMAP_H
#define SOURCE_BITMAP_H
#include "source/source.h"

bool bitmap_suits_any_loader(const struct facts *facts); /* By its format. */
bool bitmap_is_photo(const struct facts *facts);         /* See struct codec. */

/* It has no metadata that must not ship, so its bytes will do for its picture under any rules. */
bool bitmap_is_bare(const struct facts *facts);

/* Its picture is the pixels as they are coded, so only its metadata need be left out. */
bool bitmap_is_as_stored(const struct facts *facts, bool keeps_colours);

/* As product_add_copy, for a linked picture that other profiles get by way of source_decode. It is
 * stripped or written anew if it would not otherwise look as it does in those. */
bool bitmap_pass_on(struct product *product, const char *name, const struct source_input *input,
                    struct error *err);

void bitmap_note_colours(struct facts *facts, enum colour_verdict colours); /* For `inspect`. */

/* What is lost of a picture that is read all the same, or NULL. */
const char *bitmap_warning(const struct facts *facts);

#endif
