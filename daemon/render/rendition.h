/* What one order makes of one source: a shared block.
 *
 * Once it is finished, the list of its parts never changes. Their pixels come and go: they stay
 * while the rendition is held, and otherwise while the renderer's budget allows. */
#ifndef RENDER_RENDITION_H
#define RENDER_RENDITION_H
#include "base/workers.h"
#include "plan/recipe.h"

/* What all renditions share. It outlives them. */
struct renderer {
    struct workers *workers;
    struct index *index;
    atomic_bool may_recall;     /* The index may have products that are not in memory. */
    atomic_bool must_replan;    /* A published rendition has turned out to be wrong. */
    atomic_size_t pixel_budget; /* In bytes. */

    struct lock lock;
    size_t pixel_bytes;
    struct rendition *idle; /* Loaded but not held, the longest unused first. */
};

void renderer_init(struct renderer *renderer, struct workers *workers, struct index *index);
void renderer_clear(struct renderer *renderer);
/* In bytes, for the whole process. Pixels that nobody holds stay only if `keeps_idle`. */
void renderer_set_budget(struct renderer *renderer, int64_t budget, bool keeps_idle);

struct rendition {
    struct renderer *renderer;
    struct recipe recipe;
    struct digest key;
    struct product product;
    struct error *failure; /* Or NULL. */
    atomic_bool has_failed;
    /* By how many profiles, as they were last planned. With none it may be abandoned unfinished,
     * which is a failure that nobody is shown. */
    atomic_int wanted;
    bool was_abandoned;
    atomic_bool was_fetched; /* A client may have its pixels. */
    bool is_in_index;

    struct decoding *decoding;
    struct rendition *earlier; /* Or NULL. Held until this one is finished. */
    struct lock load_lock;
    /* Under the renderer's lock: */
    bool is_loaded;
    int holds;
    struct rendition *prev, *next;
};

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

/* A hold includes a reference. */
struct rendition *rendition_hold(struct rendition *rendition);
void rendition_drop(struct rendition *rendition);

/* Makes sure that a finished and held rendition has its pixels. */
bool rendition_load(struct rendition *rendition, struct error *err);
void rendition_unload(struct rendition *rendition); /* Unless it is held. */
bool rendition_is_loaded(struct rendition *rendition);

#endif
