#include "os/fs.h"

#include <assert.h>
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include "os/ranks.h"
#include "os/unix/unix.h"

#ifdef __APPLE__
#define st_mtim st_mtimespec
#define st_ctim st_ctimespec
#endif

/* Every call passes its descriptor through here. */
static int on_disk(int fd)
{
    assert(ranks_allow_disk());
    return fd == FS_CWD ? AT_FDCWD : fd;
}

static int open_flags(enum fs_flags flags)
{
    int always = O_CLOEXEC | (flags & FS_FOLLOW ? 0 : O_NOFOLLOW);
    if (flags & FS_SEARCH)
        return always | backend_search_flag | O_DIRECTORY;
    return always | O_NONBLOCK | O_NOCTTY | (flags & FS_WRITE ? O_RDWR : O_RDONLY) |
           (flags & FS_APPEND ? O_APPEND : 0) | (flags & FS_TRUNCATE ? O_TRUNC : 0) |
           (flags & FS_NEW ? O_EXCL : 0) | (flags & FS_FOLDER ? O_DIRECTORY : 0);
}

int unix_open_step_by_step(int folder, const char *path, int flags)
{
    char way[PATH_MAX];
    if (snprintf(way, sizeof way, "%s", path) >= (int)sizeof way) {
        errno = ENAMETOOLONG;
        return -1;
    }
    for (char *name = way, *slash;; name = slash + 1) {
        if ((slash = *name ? strchr(name + 1, '/') : NULL))
            *slash = 0;
        int fd = openat(folder, name, slash ? open_flags(FS_SEARCH) : flags);
        if (name != way)
            fs_close(folder);
        if (fd < 0 || !slash)
            return fd;
        folder = fd;
    }
}

void unix_set_flags(int fd)
{
    fcntl(fd, F_SETFD, FD_CLOEXEC);
    fcntl(fd, F_SETFL, O_NONBLOCK);
}

int fs_open(int folder, const char *path, enum fs_flags flags)
{
    return flags & FS_NO_SYMLINKS
               ? backend_open_without_symlinks(on_disk(folder), path, open_flags(flags))
               : openat(on_disk(folder), path, open_flags(flags));
}

int fs_create(int folder, const char *path, enum fs_flags flags, int mode)
{
    assert(!(flags & FS_NO_SYMLINKS));
    return openat(on_disk(folder), path, open_flags(flags | FS_WRITE) | O_CREAT, mode);
}

bool fs_close(int fd)
{
    int code = errno;
    if (fd >= 0 && close(fd) < 0)
        return false;
    errno = code;
    return true;
}

void fs_let_go(int fd)
{
    (void)fd;
}

int64_t fs_read(int fd, void *data, size_t size)
{
    return read(on_disk(fd), data, size);
}

int64_t fs_read_at(int fd, void *data, size_t size, int64_t offset)
{
    return pread(on_disk(fd), data, size, offset);
}

bool fs_write(int fd, const void *data, size_t size)
{
    ssize_t done = 0;
    for (size_t at = 0; at < size && done >= 0; at += done)
        done = write(on_disk(fd), (const char *)data + at, size - at);
    return done >= 0;
}

bool fs_copy(int fd, int source_fd)
{
    return backend_copy(on_disk(fd), source_fd);
}

bool fs_rewind(int fd)
{
    return lseek(on_disk(fd), 0, SEEK_SET) == 0;
}

bool fs_empty(int fd)
{
    return ftruncate(on_disk(fd), 0) == 0;
}

bool fs_sync(int fd)
{
    return fsync(on_disk(fd)) == 0;
}

static struct fs_info info_of(const struct stat *status)
{
    return (struct fs_info){
        .type = S_ISREG(status->st_mode)   ? FS_TYPE_FILE
                : S_ISDIR(status->st_mode) ? FS_TYPE_FOLDER
                : S_ISLNK(status->st_mode) ? FS_TYPE_SYMLINK
                                           : FS_TYPE_OTHER,
        .stamp = { status->st_size, (int64_t)status->st_ino, nanoseconds_of(status->st_mtim),
                   nanoseconds_of(status->st_ctim) },
        .device = status->st_dev,
        .names = status->st_nlink,
    };
}

bool fs_info(int fd, struct fs_info *info)
{
    struct stat status;
    bool ok = fstat(on_disk(fd), &status) == 0;
    *info = ok ? info_of(&status) : (struct fs_info){ 0 };
    return ok;
}

bool fs_info_at(int folder, const char *path, enum fs_flags flags, struct fs_info *info)
{
    assert(!(flags & ~FS_FOLLOW));
    struct stat status;
    bool ok = fstatat(on_disk(folder), path, &status, flags ? 0 : AT_SYMLINK_NOFOLLOW) == 0;
    *info = ok ? info_of(&status) : (struct fs_info){ 0 };
    return ok;
}

bool fs_info_again(int folder, const char *location, struct stamp known, struct fs_info *info)
{
    (void)known;
    return fs_info_at(folder, folder == FS_CWD ? location : strrchr(location, '/') + 1, 0, info);
}

bool fs_glance(const char *path, struct stamp *stamp)
{
    struct fs_info info;
    bool ok = fs_info_at(FS_CWD, path, 0, &info);
    *stamp = info.stamp;
    stamp->inode = 0;
    return ok;
}

bool fs_exists(int folder, const char *path)
{
    return faccessat(on_disk(folder), path, F_OK, 0) == 0;
}

bool fs_rename(int folder, const char *from, const char *to)
{
    return renameat(on_disk(folder), from, on_disk(folder), to) == 0;
}

bool fs_hard_link(const char *existing, int folder, const char *path)
{
    return linkat(AT_FDCWD, existing, on_disk(folder), path, 0) == 0;
}

bool fs_remove(int folder, const char *path)
{
    return unlinkat(on_disk(folder), path, 0) == 0;
}

bool fs_make_folder(int folder, const char *path, int mode)
{
    return mkdirat(on_disk(folder), path, (mode_t)mode) == 0;
}

bool fs_remove_folder(int folder, const char *path)
{
    return unlinkat(on_disk(folder), path, AT_REMOVEDIR) == 0;
}

static bool is_private(const struct stat *status)
{
    return !(status->st_mode & (S_IRWXG | S_IRWXO));
}

void fs_make_private(int folder, const char *path)
{
    struct stat status;
    if (fstatat(on_disk(folder), path, &status, 0) == 0 && !is_private(&status))
        fchmodat(on_disk(folder), path, status.st_mode & S_IRWXU, 0);
}

bool fs_is_private(int fd)
{
    struct stat status;
    return fstat(on_disk(fd), &status) == 0 && is_private(&status);
}

bool fs_is_public(const char *path)
{
    struct stat status;
    return fstatat(on_disk(FS_CWD), path, &status, 0) == 0 && (status.st_mode & S_ISVTX) &&
           (status.st_mode & S_IWOTH);
}

char *fs_read_symlink(const char *path)
{
    char text[PATH_MAX];
    ssize_t length = readlinkat(on_disk(FS_CWD), path, text, sizeof text);
    return length < 0 ? NULL : strndup(text, length);
}

char *fs_resolve(const char *path)
{
    assert(ranks_allow_disk());
    return realpath(path, NULL);
}

char *fs_library_path(const char *path)
{
    return strdup(path);
}

struct fs_entries *fs_entries_open(const char *path, enum fs_flags flags)
{
    int fd = fs_open(FS_CWD, path, flags | FS_FOLDER);
    DIR *entries = fd < 0 ? NULL : fdopendir(fd);
    if (!entries)
        fs_close(fd);
    return (struct fs_entries *)entries;
}

const char *fs_entries_next(struct fs_entries *entries)
{
    assert(ranks_allow_disk());
    for (const struct dirent *entry; errno = 0, (entry = readdir((DIR *)entries));)
        if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0)
            return entry->d_name;
    return NULL;
}

bool fs_entries_info(struct fs_entries *entries, const char *name, struct fs_info *info)
{
    return fs_info_at(fs_entries_folder(entries), name, 0, info);
}

int fs_entries_folder(struct fs_entries *entries)
{
    return dirfd((DIR *)entries);
}

void fs_entries_close(struct fs_entries *entries)
{
    if (entries)
        closedir((DIR *)entries);
}

/* flock is not in POSIX, but every Unix has it. POSIX's own locks cannot lock a folder, and are
 * lost when the process closes any other descriptor of the file. */
bool fs_lock(int fd, bool waits)
{
    return flock(on_disk(fd), LOCK_EX | (waits ? 0 : LOCK_NB)) == 0;
}

int64_t fs_free_bytes(int fd)
{
    struct statvfs disk;
    if (fstatvfs(on_disk(fd), &disk) < 0)
        return -1;
    return disk.f_blocks ? (int64_t)(disk.f_bavail * disk.f_frsize) : INT64_MAX;
}
