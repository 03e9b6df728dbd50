/* The inside of renditions, which rendition.c shares with pixels.c. */
#ifndef RENDER_STATE_H
#define RENDER_STATE_H
#include "plan/recipe.h"
#include "render/allowance.h"

/* What all renditions share. It outlives them. */
struct renderer {
    struct workers *workers;
    struct index *index;
    atomic_bool may_recall;  /* The index may have products that are not in memory. */
    atomic_bool must_replan; /* A published rendition has turned out to be wrong. */
    atomic_bool keeps_idle;
    struct allowance allowance;
    _Atomic int64_t pixel_bytes;

    struct lock lock;
    struct rendition *idle, *held; /* Those with pixels to drop, the longest unused first. */
};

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
    int64_t weight;
    int holds, loans;
    int *pins; /* By part, or NULL. */
    struct rendition **list;
    struct rendition *prev, *next;
};

#endif
