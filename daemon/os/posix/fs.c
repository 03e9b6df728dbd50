#include "os/fs.h"

#include <fcntl.h>

#include "os/unix/unix.h"

#ifdef O_SEARCH
const int backend_search_flag = O_SEARCH;
#else
const int backend_search_flag = O_RDONLY;
#endif

int backend_open_without_symlinks(int folder, const char *path, int flags)
{
    return unix_open_step_by_step(folder, path, flags);
}

bool backend_copy(int fd, int source_fd)
{
    char block[65536];
    int64_t size;
    for (int64_t at = 0; (size = fs_read_at(source_fd, block, sizeof block, at)) > 0; at += size)
        if (!fs_write(fd, block, size))
            return false;
    return size == 0;
}

enum fs_writers fs_writers(int fd, bool is_remote)
{
    (void)fd, (void)is_remote;
    return FS_WRITERS_UNKNOWN;
}
