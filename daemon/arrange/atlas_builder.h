/* Keeps one atlas of one profile, or its loose files, in step with the assets that go into it.
 * A builder is a shared block that one thread uses at a time. */
#ifndef ARRANGE_ATLAS_BUILDER_H
#define ARRANGE_ATLAS_BUILDER_H
#include "arrange/arrangement.h"
#include "arrange/name_table.h"
#include "arrange/sequences.h"

struct atlas_builder {
    struct index *index; /* Where the layout of the last run is, or NULL. */
    bool is_sticky;      /* Clients follow along, so frames stay put and pages leave room. */
    char *name;
    struct name_table names;

    struct atlas *atlas; /* The latest; NULL while it has no frames. */
    bool was_repacked;   /* By the last edit. */
    bool was_packed;     /* Afresh, by the last edit; else any new layout was an old one. */
    struct map *files;   /* Only for LOOSE_FILES. */

    struct map *frames, *animations;
    struct digest contents;
    /* How many of the packed frames are so. */
    int smooth_count, premultiplied_count, translucent_count, colour_count;
    int compression_counts[CHOICE_NO + 1];
    struct map *map_counts; /* The frames that have each map, by its suffix. */
    struct sequences sequences;
    struct arrangement *arrangement;
};

struct edit {
    const struct profile *profile;
    struct map *assets; /* By name, with finished renditions; NULL for one that has left. */
    struct map *speeds; /* The project's. */
    /* The atlas of this name in other profiles. One with the same frames lends its layout, so that
     * the two share their pages. */
    struct atlas **siblings;
    size_t sibling_count;
};

struct atlas_builder *atlas_builder_new(const char *name, bool is_sticky, struct index *index);
void atlas_builder_apply(struct atlas_builder *builder, const struct edit *edit);

#endif
