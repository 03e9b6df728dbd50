#include "store/lock.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/file.h>
#include <unistd.h>

#include "base/file.h"
#include "base/memory.h"
#include "base/process.h"
#include "store/privacy.h"

static void name_holder(const char *folder, int fd, struct error *err)
{
    char text[16] = "";
    pid_t pid = read(fd, text, sizeof text - 1) > 0 ? atoi(text) : 0;
    char *holder = pid > 0 ? process_describe(pid) : xstrdup("another process");
    error_set(err, 0, "the store %s is in use by %s; stop it, or pass --store", folder, holder);
    free(holder);
}

int claim_take(const char *folder, struct error *err)
{
    if (!privacy_ensure(folder, err))
        return -1;
    char *path = xformat("%s/lock", folder);
    int fd = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
    if (fd < 0) {
        error_set(err, errno, "cannot use the store %s", folder);
    } else if (flock(fd, LOCK_EX | LOCK_NB) < 0) {
        name_holder(folder, fd, err);
        close(fd);
        fd = -1;
    } else {
        dprintf(fd, "%-10d\n", getpid());
    }
    free(path);
    return fd;
}

bool claim_keep(const char *folder, int *fd, struct error *err)
{
    struct stat status;
    if (fstat(*fd, &status) == 0 && status.st_nlink > 0)
        return true;
    int taken = claim_take(folder, err);
    if (taken < 0)
        return false;
    close(*fd);
    *fd = taken;
    return true;
}
