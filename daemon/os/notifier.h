/* The system's news of changes in folders. What it does not cover, watch/ polls. One thread.
 * Each reason is a constant that completes "is polled, because". */
#ifndef OS_NOTIFIER_H
#define OS_NOTIFIER_H
#include <stdbool.h>

enum notice_kind {
    NOTICE_CREATED,
    NOTICE_WRITTEN,    /* And perhaps still open. */
    NOTICE_FINISHED,   /* Closed after writing, moved or removed. */
    NOTICE_TOUCHED,    /* Made, written or removed, on a system that tells of no close. */
    NOTICE_MOVED_IN,   /* By a rename, on such a system. */
    NOTICE_UNWATCHED,  /* The folder itself. Add it again, after a pause. */
    NOTICE_ATTRIBUTES, /* Its permissions or times. */
    NOTICE_OVERFLOW,   /* Some news was lost. It has no folder. */
};

struct notice {
    enum notice_kind kind;
    int folder;       /* From notifier_add. */
    const char *name; /* NULL if it is about the folder itself. */
};

extern const char notifier_name[]; /* The system's own, such as "inotify". */

/* Gives a descriptor that is readable while there is news, or -1 and the reason. */
int notifier_open(const char **reason);
void notifier_close(int fd);

enum notifier_scope {
    NOTIFY_NAMES,  /* Only those that come and go. */
    NOTIFY_FOLDER, /* All that happens directly in it. */
    NOTIFY_TREE,   /* The same, and the folders below it are likely to be added next. */
};

/* Gives the folder's number, which is the same however often it is added, or -1 and the reason. */
int notifier_add(int fd, const char *location, enum notifier_scope scope, const char **reason);
void notifier_remove(int fd, int number);

/* Takes what is there now and no more, so that a busy writer cannot hold the caller here. */
void notifier_read(int fd, void (*take)(void *context, const struct notice *notice), void *context);
bool notifier_is_drained(int fd);

/* The reason, if the open folder is on a file system where other machines' changes go unheard. */
const char *notifier_blind_spot(int folder_fd);

#endif
