#include "base/file.h"

#include <errno.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "base/memory.h"
#include "base/path.h"
#include "base/text.h"
#include "os/process.h"

#define TEMPORARY_PREFIX ".atlasd-temporary-"

bool stamp_equal(struct stamp a, struct stamp b)
{
    return a.size == b.size && a.inode == b.inode && a.mtime == b.mtime && a.ctime == b.ctime;
}

bool stamp_is_settled(struct stamp stamp, int64_t read_at)
{
    return llabs(read_at - stamp.ctime) > 2 * SECOND && llabs(read_at - stamp.mtime) > 2 * SECOND;
}

static int keep_if_regular(int fd, struct stamp *stamp, struct error *err)
{
    if (fd < 0) {
        error_set(err, errno, "cannot be opened");
        return -1;
    }
    struct fs_info info;
    int code = fs_info(fd, &info) ? 0 : errno;
    if (code || info.type != FS_TYPE_FILE) {
        error_set(err, code, code ? "cannot be read" : "is not a regular file");
        fs_close(fd);
        return -1;
    }
    *stamp = info.stamp;
    return fd;
}

int file_open(const char *path, struct stamp *stamp, struct error *err)
{
    return keep_if_regular(fs_open(FS_CWD, path, FS_READ), stamp, err);
}

int file_open_location(const char *location, enum fs_flags flags, struct stamp *stamp,
                       struct error *err)
{
    return keep_if_regular(fs_open(FS_CWD, location, flags | FS_NO_SYMLINKS | FS_YIELDS), stamp,
                           err);
}

bool file_read_stream(int fd, size_t expected_size, struct buffer *out, struct error *err)
{
    for (size_t room = expected_size + 1;; room = 1) {
        if (!buffer_reserve(out, room, err))
            return false;
        int64_t got = fs_read(fd, out->data + out->size, out->capacity - out->size);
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
    fs_close(fd);
    return ok;
}

bool file_matches(int fd, struct digest digest)
{
    struct digest found;
    uint64_t size;
    struct error err;
    return digest_of_stream(fd, &found, &size, &err) && digest_equal(found, digest) &&
           fs_rewind(fd);
}

bool file_has_digest(const char *path, struct digest digest)
{
    struct stamp stamp;
    struct error err;
    int fd = file_open(path, &stamp, &err);
    bool matches = fd >= 0 && file_matches(fd, digest);
    fs_close(fd);
    return matches;
}

bool file_is_temporary(const char *name)
{
    return has_prefix(name, TEMPORARY_PREFIX);
}

bool file_is_abandoned(const char *name)
{
    return file_is_temporary(name) && atoi(name + strlen(TEMPORARY_PREFIX)) != process_id();
}

static bool create_parent(const char *path, struct error *err)
{
    char *parent = path_folder(path);
    bool ok = path_is_top(parent) || strcmp(parent, ".") == 0 || folder_create(parent, err);
    free(parent);
    return ok;
}

bool folder_create(const char *path, struct error *err)
{
    bool is_made = fs_make_folder(FS_CWD, path, FS_SHARED_FOLDER);
    if (!is_made && errno == ENOENT) {
        if (!create_parent(path, err))
            return false;
        is_made = fs_make_folder(FS_CWD, path, FS_SHARED_FOLDER);
    }
    return is_made || errno == EEXIST ||
           error_set(err, errno, "cannot create the folder %s", path_shown(path).text);
}

bool folder_has(const char *folder, const char *name)
{
    char *path = path_join(folder, name);
    struct fs_info info;
    bool exists = fs_info_at(FS_CWD, path, 0, &info);
    free(path);
    return exists;
}

bool folder_holds(const char *folder, const char *location)
{
    struct fs_info wanted, info;
    bool exists = fs_info_at(FS_CWD, folder, FS_FOLLOW, &wanted);
    for (char *path = xstrdup(location);;) {
        bool is_it =
            strcmp(path, folder) == 0 ||
            (exists && fs_info_at(FS_CWD, path, FS_FOLLOW, &info) && fs_is_same(&info, &wanted));
        char *above = is_it || strlen(path) <= 1 || path_is_top(path) ? NULL : path_folder(path);
        free(path);
        if (!(path = above))
            return is_it;
    }
}

bool file_is_at(int fd, const char *path)
{
    struct fs_info opened, named;
    return fs_info(fd, &opened) && fs_info_at(FS_CWD, path, FS_FOLLOW, &named) &&
           fs_is_same(&opened, &named);
}

void folder_remove_files(const char *location, bool (*chooses)(const char *name))
{
    struct fs_entries *entries = fs_entries_open(location, FS_NO_SYMLINKS);
    for (const char *name; entries && (name = fs_entries_next(entries));)
        if (chooses(name))
            fs_remove(fs_entries_folder(entries), name);
    fs_entries_close(entries);
}

static char *temporary_beside(const char *path)
{
    static atomic_uint serial;
    return xformat("%.*s" TEMPORARY_PREFIX "%d-%u", (int)(path_name(path) - path), path,
                   process_id(), atomic_fetch_add(&serial, 1));
}

/* `path` is a bare name, unless the folder is FS_CWD. */
static bool replace(int folder, const char *path, struct bytes bytes, int source_fd,
                    struct error *err)
{
    char *temporary = temporary_beside(path);
    int fd = fs_create(folder, temporary, FS_TRUNCATE, FS_SHARED);
    if (fd < 0 && errno == ENOENT && create_parent(path, err))
        fd = fs_create(folder, temporary, FS_TRUNCATE, FS_SHARED);

    bool ok =
        fd >= 0 && (source_fd < 0 ? fs_write(fd, bytes.data, bytes.size) : fs_copy(fd, source_fd));
    int code = ok ? 0 : errno;
    if (!fs_close(fd) && !code)
        code = errno;
    if (!code && !fs_rename(folder, temporary, path))
        code = errno;
    if (code)
        fs_remove(folder, temporary);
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
    bool ok = fs_hard_link(existing, folder, temporary) && fs_rename(folder, temporary, name);
    /* Also after a rename onto another hard link to the same file, which does nothing. */
    fs_remove(folder, temporary);
    free(temporary);

    struct stamp stamp;
    int fd = ok ? -1 : file_open(existing, &stamp, err);
    if (fd >= 0) {
        ok = file_write_stream_at(folder, name, fd, err);
        fs_close(fd);
    }
    return ok;
}

bool file_write(const char *path, struct bytes bytes, struct error *err)
{
    return file_write_at(FS_CWD, path, bytes, err);
}

bool file_write_stream(const char *path, int source_fd, struct error *err)
{
    return file_write_stream_at(FS_CWD, path, source_fd, err);
}
