/* Brings the store up to date in the background, so that no reload waits for the disk.
 * Owner thread. */
#ifndef ENGINE_SAVER_H
#define ENGINE_SAVER_H
#include "model/snapshot.h"

/* What the index is to hold. */
struct saved_state {
    struct map *files;     /* Of art_file, by absolute path. */
    struct map *snapshots; /* By profile string. */
};

struct saver {
    struct job job;
    struct report report;
    struct workers *workers;
    struct store *store;
    bool is_live; /* The art may change, so the store has copies of it. */
    bool is_running;
    bool has_saved;         /* In this run. */
    bool is_afresh;         /* The index is, and has yet to be filled. */
    struct map *remembered; /* The index's file rows at the start, until then. */
    struct saved_state done, doing;
};

void saver_init(struct saver *saver, struct workers *workers, const struct art_files *art_files);
void saver_clear(struct saver *saver);

/* Unless it is running. saver_run does the same on the caller's thread. */
void saver_start(struct saver *saver, struct saved_state state);
void saver_run(struct saver *saver, struct saved_state state);

#endif
