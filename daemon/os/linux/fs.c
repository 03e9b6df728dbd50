#include "os/fs.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/openat2.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/sendfile.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "os/unix/unix.h"

const int backend_search_flag = O_PATH;

/* The walk takes two calls for each folder, but older kernels and some sandboxes need it. */
int backend_open_without_symlinks(int folder, const char *path, int flags)
{
    static atomic_bool must_walk;
    if (!must_walk) {
        /* With O_NOFOLLOW, a symlink in a folder's place would pass for a file. */
        struct open_how how = { .flags = flags & ~O_NOFOLLOW, .resolve = RESOLVE_NO_SYMLINKS };
        int fd = (int)syscall(SYS_openat2, folder, path, &how, sizeof how);
        if (fd >= 0 || (errno != ENOSYS && errno != EPERM))
            return fd;
        must_walk = true;
    }
    return unix_open_step_by_step(folder, path, flags);
}

bool backend_copy(int fd, int source_fd)
{
    ssize_t done;
    for (off_t at = 0; (done = sendfile(fd, source_fd, &at, 1 << 30)) > 0;)
        continue;
    return done == 0;
}

/* A read lease is refused, with EAGAIN, while any process has the file open for writing. Only the
 * file's owner may ask for one. */
enum fs_writers fs_writers(int fd, bool is_remote)
{
    if (is_remote) /* NFS and SMB answer for reasons of their own. */
        return FS_WRITERS_UNKNOWN;
    /* A writer that comes in between would end us with SIGIO. This one is ignored by default. */
    if (fcntl(fd, F_SETSIG, SIGURG) < 0 || fcntl(fd, F_SETLEASE, F_RDLCK) < 0)
        return errno == EAGAIN ? FS_WRITERS_SOME : FS_WRITERS_UNKNOWN;
    fcntl(fd, F_SETLEASE, F_UNLCK);
    return FS_WRITERS_NONE;
}
