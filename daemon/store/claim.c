#include "store/claim.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/memory.h"
#include "base/path.h"
#include "base/process.h"
#include "os/fs.h"
#include "os/process.h"
#include "store/parts.h"
#include "store/privacy.h"

static int read_pid(int fd)
{
    char text[16] = "";
    return fs_read(fd, text, sizeof text - 1) > 0 ? atoi(text) : 0;
}

static void name_holder(const char *folder, int fd, struct error *err)
{
    int pid = read_pid(fd);
    char *holder = pid > 0 ? process_describe(pid) : xstrdup("another process");
    error_set(err, 0, "the store %s is in use by %s; stop it, or pass --store",
              path_shown(folder).text, holder);
    free(holder);
}

int claim_take(const char *folder, struct error *err)
{
    if (!privacy_ensure(folder, err))
        return -1;
    char *path = xformat("%s/" STORE_LOCK, folder);
    int fd = fs_create(FS_CWD, path, FS_FOLLOW, FS_PRIVATE);
    if (fd < 0) {
        error_set(err, errno, "cannot use the store %s", path_shown(folder).text);
    } else if (!fs_lock(fd, false)) {
        name_holder(folder, fd, err);
        fs_close(fd);
        fd = -1;
    } else {
        char text[16];
        fs_write(fd, text, snprintf(text, sizeof text, "%-10d\n", process_id()));
    }
    free(path);
    return fd;
}

bool claim_keep(const char *folder, int *fd, struct error *err)
{
    struct fs_info info;
    if (fs_info(*fd, &info) && info.names > 0)
        return true;
    int taken = claim_take(folder, err);
    if (taken < 0)
        return false;
    fs_close(*fd);
    *fd = taken;
    return true;
}

int claim_holder(const char *folder)
{
    char *path = xformat("%s/" STORE_LOCK, folder);
    int fd = fs_open(FS_CWD, path, FS_WRITE | FS_FOLLOW);
    int pid = fd >= 0 && !fs_lock(fd, false) ? read_pid(fd) : 0;
    fs_close(fd);
    free(path);
    return pid;
}
