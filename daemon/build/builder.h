/* The one owner of state: from changed paths, through jobs, to each profile's next snapshot.
 * `serve` and `build` both drive it. The thread that opens it is the owner thread. */
#ifndef BUILD_BUILDER_H
#define BUILD_BUILDER_H
#include "build/target.h"
#include "build/tenancy.h"
#include "watch/watch.h"

/* What the pointers lead to must outlive the builder. Paths are absolute and free of links. */
struct builder_options {
    const char *const *roots;
    size_t root_count;
    const char *store;
    const char *out;              /* Or NULL. Neither it nor the store is taken for art. */
    const char *const *own_files; /* Nor are these: the log, for one. */
    size_t own_file_count;
    const char *config_path; /* It is followed whether or not it is there yet. */
    struct config *config;   /* As it is at the start. */
    /* The config is that of the first of these folders to have one, whenever that changes. */
    struct texts config_folders;
    enum watch_mode mode;
    struct early_delivery early;
};

/* A shared block that never changes. */
struct summary {
    struct config *config;
    char *config_path; /* NULL while there is no such file. */
    bool is_idle;
    size_t file_count;
    char *polling_reason;  /* NULL while inotify covers everything. */
    struct map *problems;  /* Of the project and all profiles, as problems_collect sorts them. */
    struct map *snapshots; /* By profile string. */
    size_t evictions;      /* Of idle profiles. */
    bool is_checking_store;
};

struct builder;

struct builder *builder_open(const struct builder_options *options, struct error *err);
void builder_close(struct builder *builder); /* Once no other thread uses it or its snapshots. */
/* The same for a process that is about to end. Freeing would be a sixth of an unchanged build. */
void builder_abandon(struct builder *builder);

/* Does what is due, after waiting until there is something or the deadline (clock_steady) comes.
 * The first turn scans the roots. */
void builder_turn(struct builder *builder, int64_t deadline);

/* Whether all that has been seen is published in every profile asked for. */
bool builder_is_idle(struct builder *builder);

/* Follows the config at this path from now on. It must last until the next call or the close. */
void builder_move_config(struct builder *builder, const char *path);

const char *builder_config_path(const struct builder *builder);

/* Stands for the config and every file's name and content. */
struct digest builder_fingerprint(const struct builder *builder);

/* From here on, any thread. */

const struct builder_options *builder_options(const struct builder *builder);
struct workshop *builder_workshop(struct builder *builder);
struct objects *builder_objects(struct builder *builder);
struct summary *builder_summary(struct builder *builder); /* For the caller to release. */

struct revision {
    uint32_t run;
    uint64_t number;
};
struct revision builder_revision(const struct builder *builder); /* The latest of any profile. */

/* The profile's channel, for the caller to leave; it is kept built until it has long been idle.
 * It fails, with EBUSY, when too many profiles are live. */
struct channel *builder_channel(struct builder *builder, const struct profile *profile,
                                struct error *err);

/* Asks for all that was written before now to be published, and then says whether it has been.
 * While it has not, the waiter will be woken. */
uint64_t builder_start_sync(struct builder *builder);
bool builder_has_synced(struct builder *builder, uint64_t sync, struct waiter *waiter);

#endif
