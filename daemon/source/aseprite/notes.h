/* What Aseprite's tags and slices become, whether they are in its own file or in exported JSON. */
#ifndef SOURCE_ASEPRITE_NOTES_H
#define SOURCE_ASEPRITE_NOTES_H
#include "source/aseprite/file.h"
#include "source/product.h"

/* Sets "pivot" and "slice" in the notes of a frame of that size, for the marks that are shown,
 * and "boxes", if those are a list. */
void aseprite_note_marks(json_t *notes, struct ase_mark pivot, struct ase_mark centre,
                         json_t *boxes, struct size size);

/* Adds the tag's frames to a count for one file, and refuses one past the limit. */
bool aseprite_count_tagged(size_t *total, struct ase_tag tag, struct error *err);

/* The steps (see products_add_animation) of each tag, by a name that no other has. `timeline` is
 * the steps of all the frames. */
json_t *aseprite_tag_steps(const struct ase_tag *tags, size_t count, const json_t *timeline);

/* Adds each of those as an animation: `hero/walk`, for the tag `walk` of `hero.aseprite`. */
void aseprite_add_tags(struct product *products, size_t count, const char *source_name,
                       json_t *steps_by_tag);

#endif
