#include "base/file.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <linux/openat2.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/sendfile.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/memory.h"
#include "base/path.h"

#define TEMPORARY_PREFIX ".atlasd-temporary-"

/* O_NONBLOCK, or a FIFO put in the file's place would block the thread for good. */
enum { READ_FLAGS = O_RDONLY | O_NONBLOCK | O_NOCTTY };

struct stamp stamp_of(const struct stat *status)
{
    return (struct stamp){ status->st_size, (int64_t)status->st_ino,
                           status->st_mtim.tv_sec * SECOND + status->st_mtim.tv_nsec,
                           status->st_ctim.tv_sec * SECOND + status->st_ctim.tv_nsec };
}

bool stamp_equal(struct stamp a, struct stamp b)
{
    return a.size == b.size && a.inode == b.inode && a.mtime == b.mtime && a.ctime == b.ctime;
}

bool file_is_same(const struct stat *a, const struct stat *b)
{
    return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

bool stamp_is_settled(struct stamp stamp, int64_t read_at)
{
    return llabs(read_at - stamp.ctime) > 2 * SECOND && llabs(read_at - stamp.mtime) > 2 * SECOND;
}

static int open_step_by_step(const char *location, int flags)
{
    char path[PATH_MAX];
    if (snprintf(path, sizeof path, "%s", location) >= (int)sizeof path) {
        errno = ENAMETOOLONG;
        return -1;
    }
    int folder = AT_FDCWD;
    for (char *name = path, *slash;; name = slash + 1) {
        if ((slash = *name ? strchr(name + 1, '/') : NULL))
            *slash = 0;
        int fd =
            openat(folder, name, (slash ? O_PATH | O_DIRECTORY : flags) | O_NOFOLLOW | O_CLOEXEC);
        int code = errno;
        if (folder != AT_FDCWD)
            close(folder);
        errno = code;
        if (fd < 0 || !slash)
            return fd;
        folder = fd;
    }
}

/* The walk takes two calls for each folder, but older kernels and some sandboxes have no other way.
 */
int location_open(const char *location, int flags)
{
    static atomic_bool must_walk;
    if (!must_walk) {
        struct open_how how = { .flags = flags | O_CLOEXEC, .resolve = RESOLVE_NO_SYMLINKS };
        int fd = (int)syscall(SYS_openat2, AT_FDCWD, location, &how, sizeof how);
        if (fd >= 0 || (errno != ENOSYS && errno != EPERM))
            return fd;
        must_walk = true;
    }
    return open_step_by_step(location, flags);
}

static int keep_if_regular(int fd, struct stamp *stamp, struct error *err)
{
    if (fd < 0) {
        error_set(err, errno, "cannot be opened");
        return -1;
    }
    struct stat status;
    if (fstat(fd, &status) < 0 || !S_ISREG(status.st_mode)) {
        error_set(err, 0, "is not a regular file");
        close(fd);
        return -1;
    }
    *stamp = stamp_of(&status);
    return fd;
}

int file_open(const char *path, struct stamp *stamp, struct error *err)
{
    return keep_if_regular(open(path, READ_FLAGS | O_NOFOLLOW | O_CLOEXEC), stamp, err);
}

int file_open_location(const char *location, struct stamp *stamp, struct error *err)
{
    return keep_if_regular(location_open(location, READ_FLAGS), stamp, err);
}

bool file_read_stream(int fd, size_t expected_size, struct buffer *out, struct error *err)
{
    for (size_t room = expected_size + 1;; room = 1) {
        if (!buffer_reserve(out, room, err))
            return false;
        ssize_t got = read(fd, out->data + out->size, out->capacity - out->size);
        if (got < 0)
            return error_set(err, errno, "cannot be read");
        if (got == 0)
            break;
        out->size += got;
    }
    out->data[out->size] = 0;
    return true;
}

bool file_read(const char *path, struct buffer *out, struct error *err)
{
    struct stamp stamp;
    int fd = file_open(path, &stamp, err);
    if (fd < 0)
        return false;
    bool ok = file_read_stream(fd, stamp.size, out, err);
    close(fd);
    return ok;
}

bool file_matches(int fd, struct digest digest)
{
    struct digest found;
    uint64_t size;
    struct error err;
    return digest_of_stream(fd, &found, &size, &err) && digest_equal(found, digest) &&
           lseek(fd, 0, SEEK_SET) == 0;
}

bool file_has_digest(const char *path, struct digest digest)
{
    struct stamp stamp;
    struct error err;
    int fd = file_open(path, &stamp, &err);
    bool matches = fd >= 0 && file_matches(fd, digest);
    if (fd >= 0)
        close(fd);
    return matches;
}

bool file_is_temporary(const char *name)
{
    return strncmp(name, TEMPORARY_PREFIX, strlen(TEMPORARY_PREFIX)) == 0;
}

bool file_is_abandoned(const char *name)
{
    return file_is_temporary(name) && atoi(name + strlen(TEMPORARY_PREFIX)) != getpid();
}

static bool create_parent(const char *path, struct error *err)
{
    const char *slash = strrchr(path, '/');
    if (!slash || slash == path)
        return true;
    char *parent = xformat("%.*s", (int)(slash - path), path);
    bool ok = folder_create(parent, err);
    free(parent);
    return ok;
}

bool folder_create(const char *path, struct error *err)
{
    int result = mkdir(path, 0777);
    if (result < 0 && errno == ENOENT) {
        if (!create_parent(path, err))
            return false;
        result = mkdir(path, 0777);
    }
    return result == 0 || errno == EEXIST ||
           error_set(err, errno, "cannot create the folder %s", path);
}

bool folder_has(const char *folder, const char *name)
{
    char *path = xformat("%s/%s", folder, name);
    struct stat status;
    bool exists = lstat(path, &status) == 0;
    free(path);
    return exists;
}

bool folder_holds(const char *folder, const char *location)
{
    struct stat wanted, status;
    bool exists = stat(folder, &wanted) == 0;
    for (char *path = xstrdup(location);;) {
        bool is_it = strcmp(path, folder) == 0 ||
                     (exists && stat(path, &status) == 0 && file_is_same(&status, &wanted));
        char *above = is_it || strlen(path) <= 1 ? NULL : path_folder(path);
        free(path);
        if (!(path = above))
            return is_it;
    }
}

void folder_remove_files(const char *location, bool (*chooses)(const char *name))
{
    int fd = location_open(location, O_RDONLY | O_DIRECTORY);
    DIR *entries = fd < 0 ? NULL : fdopendir(fd);
    if (!entries) {
        if (fd >= 0)
            close(fd);
        return;
    }
    for (const struct dirent *entry; (entry = readdir(entries));)
        if (chooses(entry->d_name))
            unlinkat(fd, entry->d_name, 0);
    closedir(entries);
}

static bool copy_in(int fd, struct bytes bytes, int source_fd)
{
    ssize_t done = 0;
    for (size_t at = 0; at < bytes.size; at += done)
        if ((done = write(fd, bytes.data + at, bytes.size - at)) < 0)
            return false;
    if (source_fd >= 0)
        for (off_t at = 0; (done = sendfile(fd, source_fd, &at, 1 << 30)) > 0;)
            continue;
    return done >= 0;
}

static char *temporary_beside(const char *path)
{
    static atomic_uint serial;
    return xformat("%.*s" TEMPORARY_PREFIX "%d-%u", (int)(path_name(path) - path), path, getpid(),
                   atomic_fetch_add(&serial, 1));
}

/* `path` is a bare name, unless the folder is AT_FDCWD. */
static bool replace(int folder, const char *path, struct bytes bytes, int source_fd,
                    struct error *err)
{
    char *temporary = temporary_beside(path);
    const int flags = O_WRONLY | O_CREAT | O_TRUNC | O_NOFOLLOW | O_CLOEXEC;
    int fd = openat(folder, temporary, flags, 0666);
    if (fd < 0 && errno == ENOENT && create_parent(path, err))
        fd = openat(folder, temporary, flags, 0666);

    int code = fd >= 0 && copy_in(fd, bytes, source_fd) ? 0 : errno;
    if (fd >= 0 && close(fd) < 0 && !code)
        code = errno;
    if (!code && renameat(folder, temporary, folder, path) < 0)
        code = errno;
    if (code)
        unlinkat(folder, temporary, 0);
    free(temporary);
    return !code || error_set(err, code, "cannot be written");
}

bool file_write_at(int folder, const char *name, struct bytes bytes, struct error *err)
{
    return replace(folder, name, bytes, -1, err);
}

bool file_write_stream_at(int folder, const char *name, int source_fd, struct error *err)
{
    return replace(folder, name, (struct bytes){ 0 }, source_fd, err);
}

bool file_link_at(const char *existing, int folder, const char *name, struct error *err)
{
    char *temporary = temporary_beside(name);
    bool ok = linkat(AT_FDCWD, existing, folder, temporary, 0) == 0 &&
              renameat(folder, temporary, folder, name) == 0;
    /* Also after a rename onto another link to the same file, which does nothing. */
    unlinkat(folder, temporary, 0);
    free(temporary);

    struct stamp stamp;
    int fd = ok ? -1 : file_open(existing, &stamp, err);
    if (fd >= 0) {
        ok = file_write_stream_at(folder, name, fd, err);
        close(fd);
    }
    return ok;
}

bool file_write(const char *path, struct bytes bytes, struct error *err)
{
    return file_write_at(AT_FDCWD, path, bytes, err);
}

bool file_write_stream(const char *path, int source_fd, struct error *err)
{
    return file_write_stream_at(AT_FDCWD, path, source_fd, err);
}

bool file_link(const char *existing, const char *path, struct error *err)
{
    return create_parent(path, err) && file_link_at(existing, AT_FDCWD, path, err);
}
