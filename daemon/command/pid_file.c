#include "command/pid_file.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/path.h"
#include "base/process.h"
#include "os/process.h"

static bool claim_pid_file(int fd, const char *path, struct error *err)
{
    int code = fs_lock(fd, false) ? 0 : errno;
    char text[32] = "";
    struct fs_info info;
    if (!fs_info(fd, &info) || info.type != FS_TYPE_FILE ||
        fs_read(fd, text, sizeof text - 1) != info.stamp.size ||
        text[strspn(text, "0123456789 \r\n")])
        return error_set(err, 0, "%s is there already and is no pid file; choose another",
                         path_shown(path).text);
    if (code == EWOULDBLOCK) {
        char *holder = process_describe((int)strtol(text, NULL, 10));
        error_set(err, 0, "the pid file %s is in use by %s", path_shown(path).text, holder);
        free(holder);
        return false;
    }
    if (code || !fs_empty(fd) ||
        !fs_write(fd, text, snprintf(text, sizeof text, "%d\n", process_id())))
        return error_set(err, code ? code : errno, "cannot write the pid file %s",
                         path_shown(path).text);
    return true;
}

int pid_file_create(const char *path, struct error *err)
{
    for (;;) {
        int fd = fs_create(FS_CWD, path, FS_APPEND, 0644);
        if (fd < 0) {
            error_set(err, errno, "cannot write the pid file %s", path_shown(path).text);
            return -1;
        }
        bool is_claimed = claim_pid_file(fd, path, err);
        /* Its last owner may have removed it between the open and the lock. */
        if (is_claimed && file_is_at(fd, path))
            return fd;
        fs_close(fd);
        if (!is_claimed)
            return -1;
    }
}

void pid_file_remove(const char *path, int fd)
{
    if (file_is_at(fd, path))
        fs_remove(FS_CWD, path);
    fs_close(fd);
}
