/* Decides for each folder whether the notifier or polling follows it. Private to this folder. */
#ifndef WATCH_COVERAGE_H
#define WATCH_COVERAGE_H
#include "watch/node.h"

/* Call before listing the folder, so that no change falls between the two, and again whenever
 * another folder may have taken its place. */
void coverage_begin(struct watch *watch, struct node *folder, int fd, uint64_t device);
void coverage_end(struct watch *watch, struct node *folder);

/* Watches the folder round a root, since nothing else tells that the root has been replaced. */
void coverage_surround(struct watch *watch, struct node *root);

/* `reason` completes "is polled, because", and must be a constant. */
void coverage_poll(struct watch *watch, struct node *node, const char *reason);

/* node_index_find, for an index of the notifier's folder numbers. */
struct map *coverage_find(const struct map *index, int descriptor);

#endif
