/* Keeps one atlas of one profile, or its loose files, in step with the assets that go into it.
 * An editor is a shared block that one thread uses at a time. */
#ifndef BUILD_EDITOR_H
#define BUILD_EDITOR_H
#include "build/arrangement.h"
#include "build/roster.h"
#include "build/sequences.h"

struct editor {
    struct workshop *shop;
    char *name;
    struct roster roster;

    struct atlas *atlas; /* The latest; NULL while it has no frames. */
    bool was_repacked;   /* By the last edit. */
    struct map *files;   /* Only for LOOSE_FILES. */

    struct map *frames, *animations;
    struct digest contents;
    /* How many of the packed frames are so. */
    int smooth_count, premultiplied_count, translucent_count, colour_count;
    int compression_counts[CHOICE_NO + 1];
    struct sequences sequences;
    struct arrangement *arrangement;
};

struct edit {
    const struct profile *profile;
    struct map *assets; /* By name, with finished renditions; NULL for one that has left. */
    /* The atlas of this name in other profiles. One with the same frames lends its layout, so that
     * the two share their pages. */
    struct atlas **kin;
    size_t kin_count;
};

struct editor *editor_new(struct workshop *shop, const char *name);
void editor_apply(struct editor *editor, const struct edit *edit);

#endif
