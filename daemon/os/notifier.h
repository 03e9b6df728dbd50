/* The system's news of changes in folders. What it does not cover, watch/ polls. One thread.
 * Each reason is a constant that completes "is polled, because". */
#ifndef OS_NOTIFIER_H
#define OS_NOTIFIER_H
#include <stdbool.h>

enum notice_kind {
    NOTICE_CREATED,
    NOTICE_WRITTEN,    /* And perhaps still open. */
    NOTICE_FINISHED,   /* Closed after writing, moved or removed. */
    NOTICE_ATTRIBUTES, /* Its permissions or times. */
    NOTICE_OVERFLOW,   /* Some news was lost. It has no folder. */
};

struct notice {
    enum notice_kind kind;
    int folder;       /* From notifier_add. */
    const char *name; /* NULL if it is about the folder itself. */
};

/* Gives a descriptor that is readable while there is news, or -1 and the reason. */
int notifier_open(const char **reason);
void notifier_close(int notifier);

/* Gives the folder's number, which is the same under any path, or -1 and the reason. With
 * `only_names` it asks just for names that come and go. */
int notifier_add(int notifier, const char *location, bool only_names, const char **reason);
void notifier_remove(int notifier, int folder);

/* Takes what is there now and no more, so that a busy writer cannot hold the caller here. */
void notifier_read(int notifier, void (*take)(void *context, const struct notice *notice),
                   void *context);
bool notifier_is_drained(int notifier);

/* The reason, if the open folder is on a file system where other machines' changes go unheard. */
const char *notifier_blind_spot(int folder_fd);

#endif
