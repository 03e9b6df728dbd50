/* Looks after the store: decides when it is saved to and checked, tries again after a failure, and
 * says what is wrong with it. Owner thread. */
#ifndef ENGINE_STORE_UPKEEP_H
#define ENGINE_STORE_UPKEEP_H
#include "engine/saver.h"
#include "engine/scrubber.h"

struct store_upkeep {
    const char *folder;
    struct saver saver;
    struct scrubber scrubber;
    struct saved_state latest;
    int64_t save_at, retry_delay;
    size_t damage_seen;
    bool has_scrubbed;

    uint64_t sync_being_saved;
    uint64_t sync_saved;  /* The last sync that the index has, or has failed to take. */
    struct map *problems; /* The store's own. */
};

void upkeep_init(struct store_upkeep *upkeep, struct workers *workers,
                 const struct art_files *art_files, const char *folder);
void upkeep_recall(struct store_upkeep *upkeep,
                   const struct map *file_rows); /* Before the first step. */
/* After the workers have stopped. */
void upkeep_close(struct store_upkeep *upkeep, bool saves_first, bool has_new_objects);

/* Takes note of the files and of the targets' snapshots. */
void upkeep_note(struct store_upkeep *upkeep, const struct map *files, const struct map *targets,
                 bool has_other_changes);

/* Starts what is due, at once if a sync is waiting. Gives when to call again. */
int64_t upkeep_step(struct store_upkeep *upkeep, uint64_t published_sync);

#endif
