/* The names under which a format lists a frame. Pure; any thread. */
#ifndef EXPORT_FORMATS_LABELS_H
#define EXPORT_FORMATS_LABELS_H
#include "export/export.h"

/* For a format that has no aliases: the frames on each page by name, with each alias as one more
 * frame. Blank ones are on the first page. */
struct map **labels_by_page(const struct atlas *atlas);
void labels_by_page_free(struct map **pages, const struct atlas *atlas);

/* Without its extension, for the caller to free: `a.png` and the nine-patch `a.9.png` give `a`, and
 * the cell `a.png#3` gives `a#3`. A working file keeps its extension if its export is in the same
 * atlas. */
char *label_without_extension(struct export *export, const char *name, const struct frame *frame);

/* Notes in *taken that the frame is listed as `label`. If another is, it refuses this one. */
bool label_claim(struct export *export, struct map **taken, const char *label,
                 const struct map *frame_entry);

/* For a format with one text to a page: `hero.json`, `hero.1.json`, ... The caller frees it. */
char *page_text_path(const char *atlas_name, size_t page, const char *extension);

/* By its source. The ninth step of an animation is none, even if a rule gives it a slice. */
bool frame_is_nine_patch(const struct frame *frame);
bool frame_is_trimmed(const struct frame *frame);

#endif
