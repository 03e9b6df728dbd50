/* Turns what the watch sees into the project: reads changed files on the workers, a batch at a
 * time, and applies each batch whole. Owner thread. */
#ifndef INTAKE_INTAKE_H
#define INTAKE_INTAKE_H
#include "intake/state.h"
#include "watch/watch.h"

void intake_init(struct intake *intake, struct workers *workers, struct art_files *art_files,
                 const char *const *roots, size_t root_count, const char *config_path,
                 struct config *config);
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

/* The items of the first batch, by key, while that is being read. Else NULL. */
const struct map *intake_first_items(const struct intake *intake);

#endif
