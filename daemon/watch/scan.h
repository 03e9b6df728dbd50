/* Compares the disk with the tree. Private to this folder. */
#ifndef WATCH_SCAN_H
#define WATCH_SCAN_H
#include "watch/tree.h"

/* Empties the queues. A folder is looked at with all that is below it. */
void scan_queued(struct watch *watch);

/* True for a name that is left out whether it is a file or a folder, so needs no look. */
bool scan_skips(const struct watch *watch, const char *name);

#endif
