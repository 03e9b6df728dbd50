/* Opening, reading and writing. */
#include "os/fs.h"

#include <assert.h>
#include <errno.h>
#include <stdlib.h>

#include "os/windows/fs_lock.h"
#include "os/windows/fs_private.h"
#include "os/windows/fs_yield.h"

enum { LARGEST_TRANSFER = 16 << 20 }; /* Network drives refuse much more in one call. */

static struct opening opening_for(enum fs_flags flags)
{
    /* It is the lack of FILE_WRITE_DATA that makes every write go to the end. */
    ACCESS_MASK writing = FILE_GENERIC_WRITE & ~(flags & FS_APPEND ? FILE_WRITE_DATA : 0);
    return (struct opening){
        .access = flags & FS_SEARCH ? 0 : FILE_GENERIC_READ | (flags & FS_WRITE ? writing : 0),
        .options = flags & (FS_FOLDER | FS_SEARCH) ? FILE_DIRECTORY_FILE
                   : flags & FS_WRITE              ? FILE_NON_DIRECTORY_FILE
                                                   : 0,
        .is_new = flags & FS_NEW,
        .way = flags,
    };
}

/* It truncates afterwards, since an open that overwrites is refused for a hidden file. */
static int open_as(int folder, const char *path, enum fs_flags flags, struct opening *opening)
{
    int fd = fd_of(native_open(folder, path, opening));
    if (fd < 0 || !(flags & FS_TRUNCATE) || opening->was_created || fs_empty(fd))
        return fd;
    fs_close(fd);
    return -1;
}

int fs_open(int folder, const char *path, enum fs_flags flags)
{
    assert(!(flags & FS_YIELDS) || (folder == FS_CWD && !(flags & FS_WRITE)));
    struct opening opening = opening_for(flags);
    return flags & FS_YIELDS ? yield_open(path, flags) : open_as(folder, path, flags, &opening);
}

int fs_create(int folder, const char *path, enum fs_flags flags, int mode)
{
    assert(!(flags & (FS_NO_SYMLINKS | FS_YIELDS)));
    struct opening opening = opening_for(flags | FS_WRITE);
    opening.creates = true;
    return security_for(mode, &opening.security) ? open_as(folder, path, flags, &opening) : -1;
}

bool fs_close(int fd)
{
    int code = errno;
    folder_lock_drop(fd);
    if (yield_owns(fd))
        yield_close(fd);
    else if (fd >= 0 && !CloseHandle(fd <= 2 ? native_handle(fd) : handle_of(fd)))
        return windows_fail();
    errno = code;
    return true;
}

static DWORD transfer_size(size_t size)
{
    return size < LARGEST_TRANSFER ? size : LARGEST_TRANSFER;
}

int64_t fs_read(int fd, void *data, size_t size)
{
    if (yield_owns(fd))
        return yield_read(fd, data, transfer_size(size), -1);
    DWORD got = 0;
    if (ReadFile(native_handle(fd), data, transfer_size(size), &got, NULL) ||
        GetLastError() == ERROR_BROKEN_PIPE)
        return got;
    windows_fail();
    return -1;
}

int64_t fs_read_at(int fd, void *data, size_t size, int64_t offset)
{
    if (yield_owns(fd))
        return yield_read(fd, data, transfer_size(size), offset);
    /* On a handle of this kind any read moves the position. */
    HANDLE file = native_handle(fd);
    LARGE_INTEGER position = { 0 };
    SetFilePointerEx(file, position, &position, FILE_CURRENT);
    int64_t got = native_read(file, data, transfer_size(size), offset, NULL);
    SetFilePointerEx(file, position, NULL, FILE_BEGIN);
    return got;
}

bool fs_write(int fd, const void *data, size_t size)
{
    DWORD done;
    for (size_t at = 0; at < size; at += done)
        if (!WriteFile(native_handle(fd), (const char *)data + at, transfer_size(size - at), &done,
                       NULL))
            return windows_fail();
    return true;
}

bool fs_copy(int fd, int source_fd)
{
    enum { BLOCK_SIZE = 256 << 10 };
    char *block = malloc(BLOCK_SIZE);
    int64_t size = -1;
    for (int64_t at = 0; block && (size = fs_read_at(source_fd, block, BLOCK_SIZE, at)) > 0 &&
                         fs_write(fd, block, size);)
        at += size;
    free(block);
    return size == 0;
}

bool fs_rewind(int fd)
{
    if (!yield_owns(fd))
        return SetFilePointerEx(native_handle(fd), (LARGE_INTEGER){ 0 }, NULL, FILE_BEGIN) ||
               windows_fail();
    yield_rewind(fd);
    return true;
}

/* By a handle of its own, since one that appends may not. */
bool fs_empty(int fd)
{
    HANDLE file =
        native_open(fd, ".", &(struct opening){ .access = FILE_WRITE_DATA, .way = FS_FOLLOW });
    bool ok = file && (SetEndOfFile(file) || windows_fail());
    native_close(file);
    return ok;
}

bool fs_sync(int fd)
{
    return FlushFileBuffers(native_handle(fd)) || windows_fail();
}
