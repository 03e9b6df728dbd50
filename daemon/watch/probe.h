/* Tells with one question to the disk whether a node needs a look. Private to this folder. */
#ifndef WATCH_PROBE_H
#define WATCH_PROBE_H
#include "watch/tree.h"

enum finding {
    FOUND_SAME,
    FOUND_UNSETTLED, /* A file with the stamp that was reported, which could have hidden a write. */
    FOUND_SAVED,     /* A file that is new, or has another stamp. */
    FOUND_OTHER,     /* Any other difference. */
};

/* `fd` is the folder, or FS_CWD if that is not open. It gives the stamp of a file. */
enum finding probe_name(struct watch *watch, struct node *folder, int fd, const char *name,
                        struct stamp *stamp);

/* Adds the folder to the stale ones if its stamp says that names may have come or gone. */
void probe_folder(struct watch *watch, const struct node *folder);

bool probe_is_in_place(const struct node *folder); /* Its location still leads to it. */

/* Queues the node, after any folder above it that has been replaced with no event to say so. */
void probe_enqueue(struct watch *watch, struct node *node);

/* The same for FOUND_SAVED. */
void probe_enqueue_saved(struct watch *watch, struct node *node, struct stamp stamp);

#endif
