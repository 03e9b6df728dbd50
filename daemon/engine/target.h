/* One profile that is kept built: what its names are planned to be, and the work that is under way
 * to publish that. A target is a shared block. Owner thread. */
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

/* All the targets, and what they share. */
struct targets {
    struct map *by_profile; /* A draft's key has KEY_JOIN after the profile. */
    struct workers *workers;
    struct renderer *renderer;
    struct objects *objects;
    struct early_delivery early;
    bool is_serving;
    uint32_t run;
    _Atomic uint64_t revision;
    _Atomic uint64_t publications; /* Counted before any client can see them. Not the drafts'. */
};

struct target {
    struct targets *all;
    struct profile profile;
    struct channel *channel;
    struct snapshot *snapshot; /* The last published, or NULL. */
    bool is_draft;             /* See drafts.h. */
    struct map *only;          /* A draft's atlases, as keys. */

    struct map *stale_names; /* Still to be planned. */
    int64_t saved_at;        /* The earliest save behind them, or 0. */

    /* As last planned: */
    struct project project;
    struct map *assets; /* By the keys that plan_assets gives. */
    uint64_t planned_sync;
    uint64_t round_count;

    struct round *planning; /* The one that is yet to be launched, or NULL. */
    struct round *rounds;   /* Those that have been. */
    struct task *aside;     /* The tasks that are in no round, the oldest first. */
    struct map *builders;   /* By atlas name. */
    struct map *holders;    /* The task that has each builder, until its round is published. */
};

struct target *target_new(struct targets *all, const struct profile *profile,
                          struct channel *channel);

bool target_is_idle(const struct target *target);

/* Takes back all that it has published. Only while idle, and as the last call on it. */
void target_retire(struct target *target);

#endif
