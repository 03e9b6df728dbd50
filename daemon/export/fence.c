#include "export/fence.h"

#include <stdlib.h>
#include <string.h>

#include "base/log.h"
#include "base/memory.h"
#include "base/path.h"

/* Known by its inode, since a bind mount or a file system that ignores case gives it more names. */
struct guarded {
    struct fs_info info;
    const char *what;
};

bool fence_open(struct fence *fence, const char *path, bool creates, struct error *err)
{
    *fence =
        (struct fence){ .path = path, .fd = fs_open(FS_CWD, path, FS_FOLDER | FS_NO_SYMLINKS) };
    if (fence->fd < 0 && errno == ENOENT) {
        if (!creates)
            return true;
        if (!folder_create(path, err))
            return false;
        fence->fd = fs_open(FS_CWD, path, FS_FOLDER | FS_NO_SYMLINKS);
    }
    if (fence->fd < 0)
        return error_set(err, errno, "cannot use the output folder %s", path_shown(path).text);
    /* A file system that has no locks is still worth writing to. */
    if (fs_lock(fence->fd, false) || errno != EWOULDBLOCK)
        return true;
    log_info("waiting for another build into %s", path_shown(path).text);
    return fs_lock(fence->fd, true) ||
           error_set(err, errno, "cannot wait for %s", path_shown(path).text);
}

void fence_close(struct fence *fence)
{
    fs_close(fence->fd);
    free(fence->guarded);
    *fence = (struct fence){ .fd = -1 };
}

void fence_guard(struct fence *fence, const char *path, const char *what)
{
    struct guarded guarded = { .what = what };
    if (fs_info_at(FS_CWD, path, FS_FOLLOW, &guarded.info))
        ARRAY_PUSH(fence->guarded, fence->guarded_count, guarded);
}

static bool may_enter(const struct fence *fence, int fd, struct error *err)
{
    struct fs_info info;
    if (!fs_info(fd, &info))
        return error_set(err, errno, "cannot be reached");
    for (size_t i = 0; i < fence->guarded_count; i++)
        if (fs_is_same(&info, &fence->guarded[i].info))
            return error_set(err, 0, "would be written in %s; pass another --out",
                             fence->guarded[i].what);
    return true;
}

static void explain_refusal(int from, const char *name, bool creates, struct error *err)
{
    int code = errno;
    struct fs_info info;
    if (!fs_info_at(from, name, 0, &info) || info.type == FS_TYPE_FOLDER)
        error_set(err, code, creates ? "cannot be written" : "cannot be reached");
    else if (info.type == FS_TYPE_SYMLINK)
        error_set(err, 0, "would be written through a link, %s; remove the link", name);
    else
        error_set(err, ENOTDIR, "cannot be written below %s", name);
}

static int step(const struct fence *fence, int from, const char *name, bool creates,
                struct error *err)
{
    int fd = fs_open(from, name, FS_SEARCH);
    if (fd < 0 && errno == ENOENT && creates &&
        (fs_make_folder(from, name, FS_SHARED_FOLDER) || errno == EEXIST))
        fd = fs_open(from, name, FS_SEARCH);
    if (fd < 0) {
        explain_refusal(from, name, creates, err);
    } else if (!may_enter(fence, fd, err)) {
        fs_close(fd);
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
        fs_close(from);
    }
    free(way);
    return fd;
}
