#include "export/fence.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

#include "base/log.h"
#include "base/memory.h"
#include "base/path.h"

/* Known by its inode, since a bind mount or a file system that ignores case gives it more names. */
struct guarded {
    struct stat status;
    const char *what;
};

bool fence_open(struct fence *fence, const char *path, bool creates, struct error *err)
{
    *fence = (struct fence){ .path = path, .fd = location_open(path, O_RDONLY | O_DIRECTORY) };
    if (fence->fd < 0 && errno == ENOENT) {
        if (!creates)
            return true;
        if (!folder_create(path, err))
            return false;
        fence->fd = location_open(path, O_RDONLY | O_DIRECTORY);
    }
    if (fence->fd < 0)
        return error_set(err, errno, "cannot use the output folder %s", path);
    /* A file system that has no locks is still worth writing to. */
    if (flock(fence->fd, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK)
        return true;
    log_info("waiting for another build into %s", path);
    return flock(fence->fd, LOCK_EX) == 0 || error_set(err, errno, "cannot wait for %s", path);
}

void fence_close(struct fence *fence)
{
    if (fence->fd >= 0)
        close(fence->fd);
    free(fence->guarded);
    *fence = (struct fence){ .fd = -1 };
}

void fence_guard(struct fence *fence, const char *path, const char *what)
{
    struct guarded guarded = { .what = what };
    if (stat(path, &guarded.status) == 0)
        ARRAY_PUSH(fence->guarded, fence->guarded_count, guarded);
}

static bool may_enter(const struct fence *fence, int fd, const char *name, struct error *err)
{
    struct stat status;
    if (fstat(fd, &status) < 0)
        return error_set(err, errno, "cannot be reached");
    if (S_ISLNK(status.st_mode))
        return error_set(err, 0, "would be written through a link, %s; remove the link", name);
    if (!S_ISDIR(status.st_mode))
        return error_set(err, ENOTDIR, "cannot be written below %s", name);
    for (size_t i = 0; i < fence->guarded_count; i++)
        if (file_is_same(&status, &fence->guarded[i].status))
            return error_set(err, 0, "would be written in %s; pass another --out",
                             fence->guarded[i].what);
    return true;
}

static int step(const struct fence *fence, int from, const char *name, bool creates,
                struct error *err)
{
    const int flags = O_PATH | O_NOFOLLOW | O_CLOEXEC;
    int fd = openat(from, name, flags);
    if (fd < 0 && errno == ENOENT && creates && (mkdirat(from, name, 0777) == 0 || errno == EEXIST))
        fd = openat(from, name, flags);
    if (fd < 0) {
        error_set(err, errno, creates ? "cannot be written" : "cannot be reached");
    } else if (!may_enter(fence, fd, name, err)) {
        close(fd);
        fd = -1;
    }
    return fd;
}

int fence_enter(const struct fence *fence, const char *path, bool creates, struct error *err)
{
    if (!path_descends(path)) {
        error_set(err, 0, "is no name for a file below the output folder");
        return -1;
    }
    char *way = xstrdup(path);
    int fd = step(fence, fence->fd, ".", false, err);
    for (char *rest = way; fd >= 0 && strchr(rest, '/');) {
        int from = fd;
        fd = step(fence, from, strsep(&rest, "/"), creates, err);
        close(from);
    }
    free(way);
    return fd;
}
