/* The few files that are being worked on, which are glanced at far more often than a whole tree
 * can be. Private to this folder. */
#ifndef WATCH_HOT_H
#define WATCH_HOT_H
#include "watch/node.h"

enum { MOST_HOT_FILES = 32 };

struct hot_files *hot_new(void);
void hot_free(struct hot_files *hot);
size_t hot_count(const struct hot_files *hot);
struct map *hot_folders(const struct hot_files *hot); /* Their keys, for the caller to release. */

/* For a file of the first scan, which is hot if it is among the last that were changed. */
void hot_seed(struct watch *watch, const struct node *file, struct stamp stamp);

/* For a file whose new stamp is being reported. */
void hot_note_save(struct watch *watch, const struct node *file);

/* For a name that its folder no longer lists, so that no glance brings it back. */
void hot_note_unlisted(struct watch *watch, const struct node *file);

/* For FOUND_SAVED. The file is queued once a glance finds that its stamp has stood still. */
void hot_suspect(struct watch *watch, struct node *folder, const char *name, struct stamp stamp);
int64_t hot_confirm_time(const struct hot_files *hot); /* When to glance for that, or NEVER. */

/* Probes the files and their folders, or as many as a slow disk has time for. */
void hot_glance(struct watch *watch);

#endif
