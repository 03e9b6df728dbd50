/* The work between two snapshots of a target. Private to target.c and publish.c. */
#ifndef ENGINE_ROUND_H
#define ENGINE_ROUND_H
#include "arrange/atlas_builder.h"
#include "engine/target.h"

/* A shared block: one atlas's part in a round. The workers have it until it reports. */
struct task {
    struct job job;
    struct report report;
    struct round *round;
    struct atlas_builder *builder;
    struct edit edit;
    struct rendition **renditions; /* Held; one for each of the job's steps. */

    struct atlas *old_atlas;
    struct map *old_problems;
    struct atlas_change *change; /* Or NULL. */
};

struct round {
    struct target *target;
    struct snapshot *snapshot; /* The one to come. */
    struct map *tasks;         /* By atlas name. */
    struct map *names;         /* Stale names, or all versions; NULL once they are planned. */
    const char *planned_up_to; /* A key of that map. */
    size_t unfinished;
    size_t asset_count;
    bool is_launched, is_first;
    uint64_t sync;
    int64_t saved_at, planned_at;
};

/* Puts the tasks' results into the snapshot, and sends it and its event out. */
void round_publish(struct round *round);

#endif
