/* One profile that is kept built. It goes from snapshot to snapshot in rounds: plan the stale
 * names, render and arrange each touched atlas on the workers, publish all of it at once.
 * A target is a shared block. Owner thread. */
#ifndef ENGINE_TARGET_H
#define ENGINE_TARGET_H
#include "publish/publish.h"

/* Optional. Called on a worker for each atlas, and for the loose files, as soon as they are ready
 * and while they are still in memory. */
struct early_delivery {
    void (*atlas)(void *context, const struct profile *profile, const char *name,
                  const struct atlas *atlas);
    void (*files)(void *context, const struct profile *profile, const struct map *files);
    void *context;
};

/* What all targets share. */
struct stage {
    struct workers *workers;
    struct renderer *renderer;
    bool is_serving;
    struct objects *objects;
    struct map *targets; /* By profile string. */
    uint32_t run;
    _Atomic uint64_t revision;

    struct early_delivery early;
};

struct target {
    struct stage *stage;
    struct profile profile;
    struct channel *channel;
    struct snapshot *snapshot; /* The last published, or NULL. */
    uint64_t synced;           /* The last sync whose files that includes. */

    struct map *stale_names;
    int64_t saved_at;
    struct round *round;

    struct map *assets;   /* As planned, by name. */
    struct map *builders; /* By atlas name. */
};

struct target *target_new(struct stage *stage, const struct profile *profile,
                          struct channel *channel);

/* Withdraws all that it has offered. Only between rounds, and as the last call on it. */
void target_retire(struct target *target);

/* Plans a round, unless one is running or there is nothing new. Call it for every target with the
 * same *batches, clear that map, and then launch them all: so a source is decoded once.
 * False if there is more to plan, for which it is to be called again soon. */
bool target_plan(struct target *target, const struct project *project, uint64_t sync,
                 struct map **batches);
/* Launches the rounds that are planned; when the workers are stopping, the others too, to end them.
 */
void stage_launch(struct stage *stage);

#endif
