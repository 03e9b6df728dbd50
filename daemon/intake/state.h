/* What the intake knows. Owner thread. */
#ifndef INTAKE_STATE_H
#define INTAKE_STATE_H
#include "base/workers.h"
#include "intake/art_file.h"
#include "project/catalog.h"

struct intake {
    struct workers *workers;
    struct art_files *art_files;
    const char *const *roots;
    size_t root_count;
    const char *config_path;
    char *edits_path; /* Beside that. */

    struct catalog catalog;
    struct map *files;      /* The last good art_file, by absolute path. */
    struct map *remembered; /* The index's file rows, until the first batch is in. */
    bool has_scanned;       /* The first batch is in. */
    /* The catalog has rules or links whose files are still to come, and is not to be used yet. */
    bool is_partial;
    uint64_t synced; /* The last sync whose files are in. */

    /* For the caller to take, with the catalog's stale names: the clock_wall of the earliest save
     * behind them, or 0. */
    int64_t saved_at;
    bool has_withdrawn; /* Likewise: a file that was served is now to be kept in. */

    /* Of items, for the files that a change of rules may bring in: the passed over and broken. */
    struct map *exceptions;
    struct map *ignored;        /* Some of the same, by name and then key. */
    struct map *missed;         /* As ignored_problems last gave them. */
    struct map *broken_rules;   /* For admission_of. */
    struct map *salvaged_rules; /* The keys of files whose broken version adds to the last good. */
    struct map *unused_configs; /* Of items. */
    bool has_config;            /* The one in force came from a file. */
    bool has_new_rules;         /* Since the last commit. */
    size_t readmissions;
    int passes; /* The batches since it was last whole. */
    int64_t applied_at;

    struct map *waiting; /* Of sightings for the next batch. */
    struct map *graces;  /* Of sightings of missing or broken files, which do not count yet. */
    int64_t first_grace_end;
    uint64_t sync_wanted, sync_taken;
    struct intake_batch *batch;
    /* Of items that took too long to read, which their batch went on without. Each stays until it,
     * or a later one for its path, is applied. */
    struct map *slow;

    int64_t window_start, last_sighting, burst_start;
    int window_count;
};

#endif
