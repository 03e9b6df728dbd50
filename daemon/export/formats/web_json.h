/* What the JSON of PixiJS, Phaser and TexturePacker has in common. Each function writes members of
 * an object that the caller has opened. Pure; any thread. */
#ifndef EXPORT_FORMATS_WEB_JSON_H
#define EXPORT_FORMATS_WEB_JSON_H
#include "export/formats/labels.h"

/* As labels_by_page, but refuses the names that these loaders' own tables use. */
struct map **web_labels_by_page(struct export *export, const struct atlas *atlas);

/* A page has one scale, but each of its frames has a `draw`. This is the middle one of those. */
double web_page_draw(const struct map *frames);

/* "image", any "normalMap", "format", "size" and "scale", which is the page's pixels to an art
 * unit. `query` ends the image's URL. */
void web_write_page(struct buffer *out, const struct export *export, const char *atlas_name,
                    const struct atlas *atlas, size_t number, double page_draw, const char *query,
                    bool quotes_scale);

/* Where the frame lies, its pivot under that key, "draw" if the page's is not right for it, and
 * "filter" for pixel art. */
void web_write_frame(struct buffer *out, const struct frame *frame, const char *pivot_key,
                     double page_draw);

/* "scale9Borders": the middle of a frame that has a slice. */
void web_write_scale9(struct buffer *out, const struct frame *frame);

/* The page that holds all of an animation's frames, or -1. */
int web_animation_page(const struct animation *animation, const struct atlas *atlas);
void web_write_frame_names(struct buffer *out,
                           const struct animation *animation); /* As an array. */

/* "sequences": the frames and durations of every animation, whatever pages it is on. */
void web_write_sequences(struct buffer *out, const struct atlas *atlas);

/* Neither loader reads a filter from a sheet, so pixel art ships with the module that sets it. */
void web_write_filter_module(struct export *export);

#endif
