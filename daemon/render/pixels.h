/* Which parts of renditions have their pixels in memory. Any thread. */
#ifndef RENDER_PIXELS_H
#define RENDER_PIXELS_H
#include "render/state.h"

/* Drops pixels as the budget demands, now that about so many bytes are being allocated. */
void renderer_make_room(struct renderer *renderer, int64_t bytes);

/* A hold says that its pixels will soon be used, so they are the last to go. It includes a
 * reference. */
struct rendition *rendition_hold(struct rendition *rendition);
void rendition_drop(struct rendition *rendition);
bool rendition_is_loaded(struct rendition *rendition); /* In part, at least. */
void rendition_unload(struct rendition *rendition);    /* Unless it is held. */

/* One part of a finished rendition. It borrows both. */
struct use {
    struct rendition *rendition;
    const struct part *part;
};

bool use_is_loaded(struct use use);
void renditions_unpin(const struct use *uses, size_t count); /* See renditions_pin. */

/* The rest is private to render/. */

/* For a frame of a product that is still being made. False if there is no room for it. What is
 * admitted is counted until it is given back. */
bool pixels_admit(struct renderer *renderer, int64_t bytes);
void pixels_give_back(struct renderer *renderer, int64_t bytes);

/* Counts the pixels that a rendition's new product came with. */
void pixels_count(struct rendition *rendition);
/* Moves in those that it lacks, from a product with the same parts. */
void pixels_take(struct rendition *rendition, struct product *fresh);
void pixels_forget(struct rendition *rendition); /* For one that is being freed. */

void pixels_pin(const struct use *uses, size_t count); /* Until renditions_unpin. */

/* By part, whether to make it again: those that are pinned and absent, and the rest that are absent
 * if there is room. The caller frees it. */
bool *pixels_wanted(struct rendition *rendition);

/* Fills *copy with the parts as they are, whose pixels then stay until pixels_end_loan. False if it
 * has none. */
bool pixels_lend(struct rendition *rendition, struct product *copy);
void pixels_end_loan(struct rendition *rendition, struct product *copy);

#endif
