/* Turns what the watch sees into the project: reads changed files on the workers, a batch at a
 * time, and applies each batch whole. Owner thread. */
#ifndef INTAKE_INTAKE_H
#define INTAKE_INTAKE_H
#include "base/workers.h"
#include "intake/art_file.h"
#include "project/catalog.h"
#include "watch/watch.h"

struct intake {
    struct workers *workers;
    struct art_files *art_files;
    const char *const *roots;
    const char *config_path;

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

    /* Of items, for the files that a change of rules may bring in: the passed over and broken. */
    struct map *exceptions;
    struct map *ignored;      /* Some of the same, by name and then key. */
    struct map *missed;       /* As ignored_problems last gave them. */
    struct map *broken_rules; /* For admission_of. */
    bool has_config;          /* The one in force came from a file. */
    bool has_new_rules;       /* Since the last commit. */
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

void intake_init(struct intake *intake, struct workers *workers, struct art_files *art_files,
                 const char *const *roots, const char *config_path, struct config *config);
/* Reads the index, before the first step. It may run beside the notes of the first scan. */
void intake_recall(struct intake *intake);
void intake_clear(struct intake *intake);

/* For the watch on the roots, and for the one on the config. The context is the intake. */
void intake_note(void *context, const struct sighting *sighting);
void intake_note_config(void *context, const struct sighting *sighting);

/* Forgets the file that the config came from; its settings stay until the new one is read. */
void intake_move_config(struct intake *intake, const char *path);

/* Makes the next batch take all that has been noted, with no grace. */
void intake_sync(struct intake *intake, uint64_t sync);

/* Starts a batch if one is due. Gives the time to call again, unless something happens first. */
int64_t intake_step(struct intake *intake);
bool intake_is_idle(const struct intake *intake);

#endif
