/* Locks against other processes. */
#include "os/windows/fs_lock.h"

#include <errno.h>
#include <stdatomic.h>

#include "os/windows/fs_native.h"
#include "protocol/windows.h"

enum { MAX_FOLDER_LOCKS = 16 };

static struct {
    atomic_int fd; /* 0 if the place is free. */
    HANDLE event;
} folder_locks[MAX_FOLDER_LOCKS];

static bool fail_to_lock(void)
{
    if (GetLastError() != ERROR_LOCK_VIOLATION)
        return windows_fail();
    errno = EWOULDBLOCK;
    return false;
}

static bool lock_folder(int fd, const struct fs_info *info, bool waits)
{
    HANDLE event = windows_lock_folder(info->device, (uint64_t)info->stamp.inode, waits);
    if (!event)
        return fail_to_lock();
    for (int i = 0; i < MAX_FOLDER_LOCKS; i++) {
        if (atomic_compare_exchange_strong(&folder_locks[i].fd, &(int){ 0 }, fd)) {
            folder_locks[i].event = event;
            return true;
        }
    }
    CloseHandle(event);
    errno = ENOLCK;
    return false;
}

void folder_lock_drop(int fd)
{
    for (int i = 0; fd > 0 && i < MAX_FOLDER_LOCKS; i++) {
        if (folder_locks[i].fd == fd) {
            CloseHandle(folder_locks[i].event);
            folder_locks[i].fd = 0;
        }
    }
}

bool fs_lock(int fd, bool waits)
{
    struct fs_info info;
    if (!fs_info(fd, &info))
        return false;
    if (info.type == FS_TYPE_FOLDER)
        return lock_folder(fd, &info, waits);
    /* A byte far past the end, since others cannot read what is locked. */
    OVERLAPPED place = { .Offset = MAXLONG };
    return LockFileEx(native_handle(fd),
                      LOCKFILE_EXCLUSIVE_LOCK | (waits ? 0 : LOCKFILE_FAIL_IMMEDIATELY), 0, 1, 0,
                      &place) ||
           fail_to_lock();
}
