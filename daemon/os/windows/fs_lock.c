/* Locks against other processes. */
#include "os/windows/fs_lock.h"

#include <errno.h>
#include <inttypes.h>
#include <stdatomic.h>
#include <stdio.h>

#include "os/windows/fs_native.h"

enum { MAX_FOLDER_LOCKS = 16, RETRY_MS = 20 };

/* Windows cannot lock a folder. Whoever made the event that is named after it has the lock. */
static struct {
    atomic_int fd; /* 0 if the place is free. */
    HANDLE event;
} folder_locks[MAX_FOLDER_LOCKS];

static HANDLE make_event(const char *name)
{
    HANDLE event = CreateEventA(NULL, TRUE, FALSE, name);
    DWORD code = GetLastError();
    if (event && code != ERROR_ALREADY_EXISTS)
        return event;
    native_close(event);
    if (code == ERROR_ALREADY_EXISTS || code == ERROR_ACCESS_DENIED) /* That is another user's. */
        errno = EWOULDBLOCK;
    else
        windows_fail_with(code);
    return NULL;
}

static bool lock_folder(int fd, const struct fs_info *info, bool waits)
{
    char name[64]; /* As BUILT_LOCK_EVENT, which atlasctl takes. */
    snprintf(name, sizeof name, "Global\\atlasd-folder-%" PRIx64 "-%" PRIx64, info->device,
             (uint64_t)info->stamp.inode);
    HANDLE event;
    while (!(event = make_event(name))) {
        if (!waits || errno != EWOULDBLOCK)
            return false;
        Sleep(RETRY_MS);
    }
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
    if (LockFileEx(native_handle(fd),
                   LOCKFILE_EXCLUSIVE_LOCK | (waits ? 0 : LOCKFILE_FAIL_IMMEDIATELY), 0, 1, 0,
                   &place))
        return true;
    if (GetLastError() != ERROR_LOCK_VIOLATION)
        return windows_fail();
    errno = EWOULDBLOCK;
    return false;
}
