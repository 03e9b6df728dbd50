/* The way into a built folder. It is open to one process at a time, and leads through no symlink
 * and into no guarded folder, even one that is swapped in while the build runs. */
#ifndef EXPORT_FENCE_H
#define EXPORT_FENCE_H
#include "base/file.h"

struct fence {
    const char *path;
    int fd; /* -1 if the folder is not there. */
    struct guarded *guarded;
    size_t guarded_count;
};

/* Waits for any other process that has it open. The path is absolute and free of symlinks, and is
 * borrowed. After a failure, too, the caller closes it. */
bool fence_open(struct fence *fence, const char *path, bool creates, struct error *err);
void fence_close(struct fence *fence);

/* Keeps out of that folder, if it is below this one. `what` is borrowed: "the art folder". */
void fence_guard(struct fence *fence, const char *path, const char *what);

/* Any thread. Opens the folder that is to hold a path, for the caller to close. On failure -1, and
 * err->code is 0 if the way is barred. */
int fence_enter(const struct fence *fence, const char *path, bool creates, struct error *err);

#endif
