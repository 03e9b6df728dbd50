/* Compares the disk with the tree. Private to this folder. */
#ifndef WATCH_SCAN_H
#define WATCH_SCAN_H
#include "watch/tree.h"

/* Empties the queues. A folder is looked at with all that is below it. */
void scan_queued(struct watch *watch);

bool scan_finds_marker(const struct watch *watch, const struct node *folder, int fd);

/* Looks at the children that a listing of the open folder did not hold. */
void scan_unlisted(struct watch *watch, struct node *folder, int fd, uint64_t listing);

#endif
