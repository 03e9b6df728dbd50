/* What one order makes of one source: a shared block.
 *
 * Once it is finished, the list of its parts never changes. Their pixels come and go, part by part,
 * as the budget allows. Only those of a part that is pinned are sure to stay. */
#ifndef RENDER_RENDITION_H
#define RENDER_RENDITION_H
#include "render/pixels.h"

void renderer_init(struct renderer *renderer, struct workers *workers, struct index *index);
void renderer_clear(struct renderer *renderer);
/* In bytes, for the whole process. Pixels that nobody holds stay only if `keeps_idle`. */
void renderer_set_budget(struct renderer *renderer, int64_t budget, bool keeps_idle);

/* Renditions of one source that are made with the same *decodings are finished together, from one
 * decoding. Clear that map before finishing any; each must then be held, and be finished. */
struct rendition *rendition_new(struct renderer *renderer, const struct recipe *recipe,
                                struct map **decodings);

/* Has a new rendition that could wait for demand made when it is finished, so that a failure shows
 * then. */
void rendition_check(struct rendition *rendition, struct map **decodings);

static inline bool rendition_is_unchecked(const struct rendition *rendition)
{
    return rendition->recipe.making == MAKE_ON_DEMAND && !rendition->decoding;
}

/* Lends a new rendition the frames of the one that it replaces, to spare making them again. */
void rendition_succeed(struct rendition *rendition, struct rendition *earlier);

/* Works out the parts, or the failure. Any number of workers may call it. */
void rendition_finish(struct rendition *rendition);

/* Gives the parts their pixels, and keeps those in memory. After a failure, too, the caller unpins
 * them. */
bool renditions_pin(const struct use *uses, size_t count, struct error *err);

#endif
