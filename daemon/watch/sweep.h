/* A pass over a set of folders, made in slices so that no save waits for it. Private to this
 * folder. */
#ifndef WATCH_SWEEP_H
#define WATCH_SWEEP_H
#include "watch/node.h"

enum sweep_kind {
    SWEEP_STAMPS, /* Only probes each folder itself. */
    SWEEP_NAMES,  /* Lists each, and probes every name. */
    SWEEP_MISSES, /* The same, for those of the set that the notifier follows. */
};

/* All zero before a pass, and after it. */
struct sweep {
    char *last_key; /* Of the last folder that was begun. */

    /* While a folder is half listed. */
    struct fs_entries *entries;
    struct node *folder;
    struct fs_info info;
    uint64_t listing;
    size_t unlisted; /* How many of its children have yet to come. */
};

/* Reports what one slice finds, and says whether the pass has ended. Only the keys of `folders`
 * count, and the set may differ from one slice to the next. */
bool sweep_slice(struct watch *watch, struct sweep *sweep, enum sweep_kind kind,
                 const struct map *folders);
void sweep_clear(struct sweep *sweep);

#endif
