/* The one owner of state: from changed paths, through jobs, to each profile's next snapshot.
 * `serve` and `build` both drive it. The thread that opens it is the owner thread. */
#ifndef ENGINE_ENGINE_H
#define ENGINE_ENGINE_H
#include "engine/live_profiles.h"
#include "engine/options.h"
#include "watch/watch.h"

/* A shared block that never changes. */
struct engine_state {
    struct config *config;
    char *config_path; /* NULL while there is no such file. */
    bool is_idle;
    size_t file_count;
    char *polling_reason;  /* NULL while inotify covers everything. */
    struct map *problems;  /* Of the project and all profiles, as problems_collect sorts them. */
    struct map *snapshots; /* By profile string. */
    uint64_t publications; /* The targets' count, when this was made. */
    size_t evictions;      /* Of idle profiles. */
    bool is_checking_store;
};

struct engine;

struct engine *engine_open(const struct engine_options *options, struct error *err);
void engine_close(struct engine *engine); /* Once no other thread uses it or its snapshots. */
/* The same for a process that is about to end. Freeing would be a sixth of an unchanged build. */
void engine_abandon(struct engine *engine);

/* Does what is due, after waiting until there is something or the deadline (clock_steady) comes.
 * The first turn scans the roots. */
void engine_turn(struct engine *engine, int64_t deadline);

/* Whether all that has been seen is published in every profile asked for. */
bool engine_is_idle(struct engine *engine);

/* For a one-off build that is idle, and has written out its profiles so far: frees their frames, as
 * snapshot_drop_frames does, to make room for the next. */
void engine_drop_frames(struct engine *engine);

/* Follows the config at this path from now on. It must last until the next call or the close. */
void engine_move_config(struct engine *engine, const char *path);

const char *engine_config_path(const struct engine *engine);

/* Stands for the config and every file's name and content. */
struct digest engine_fingerprint(const struct engine *engine);

/* From here on, any thread. */

const struct engine_options *engine_options(const struct engine *engine);
struct workers *engine_workers(struct engine *engine);
struct store *engine_store(struct engine *engine);
struct objects *engine_objects(struct engine *engine);
struct engine_state *engine_state(struct engine *engine); /* For the caller to release. */
/* The same, but it waits up to a second to take in all that clients have seen. For a pool. */
struct engine_state *engine_await_state(struct engine *engine);

struct revision {
    uint32_t run;
    uint64_t number;
};
struct revision engine_revision(const struct engine *engine); /* The latest of any profile. */

/* The profile's channel, for the caller to leave; it is kept built until it has long been idle.
 * It fails, with EBUSY, when too many profiles are live. */
struct channel *engine_channel(struct engine *engine, const struct profile *profile,
                               struct error *err);

/* Asks for all that was written before now to be published, and then says whether it has been.
 * While it has not, the waiter will be woken. */
uint64_t engine_start_sync(struct engine *engine);
bool engine_has_synced(struct engine *engine, uint64_t sync, struct waiter *waiter);

#endif
