/* The difference between two snapshots of a profile, as a client would see it. Any thread.
 * A change holds what is new, and nothing of the old snapshot. */
#ifndef MODEL_CHANGE_H
#define MODEL_CHANGE_H
#include "model/patch.h"

struct page_change {
    int number;
    struct page *page;
    bool must_reload; /* No patches lead to it. */
};

/* A shared block that never changes. */
struct atlas_change {
    bool is_gone; /* All the rest is then empty. */
    size_t page_count;
    struct page_change *changed_pages;
    size_t changed_page_count;
    struct patches patches;
    struct map *frames, *animations; /* By name, with NULL for one that is gone. */
};

/* Either atlas may be NULL. NULL where a client would see no difference.
 * It may load pixels to compare them, so it is for a worker. */
struct atlas_change *atlas_change_between(const struct atlas *old, const struct atlas *new,
                                          bool was_repacked);

struct change {
    struct map *atlases; /* Of atlas changes, by name. */
    struct map *files;   /* By name, with NULL for one that is gone. */
    bool has_other_errors;
    struct map *errors; /* If so, all that there now are. */
    bool has_other_profile;
    struct profile profile;
};

/* Quick, since the atlases' changes have been worked out already. The caller clears it. */
struct change change_between(const struct snapshot *old, const struct snapshot *new,
                             const struct map *atlas_changes);
void change_clear(struct change *change);

/* Whether it matters even to a client that wants none of its atlases. */
bool change_concerns_all(const struct change *change);

#endif
