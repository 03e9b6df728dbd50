/* Where paths lead, through symlinks, junctions and mount points. */
#include "os/fs.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <wchar.h>

#include "os/windows/fs_native.h"

#include <winioctl.h>

/* REPARSE_DATA_BUFFER, as far as a symlink's and a junction's agree. */
struct link_data {
    ULONG tag;
    USHORT size, reserved;
    USHORT target_start, target_size, shown_start, shown_size;
    wchar_t rest[MAXIMUM_REPARSE_DATA_BUFFER_SIZE / sizeof(wchar_t)];
};

static char *read_target(HANDLE link)
{
    struct link_data data;
    DWORD size;
    if (!DeviceIoControl(link, FSCTL_GET_REPARSE_POINT, NULL, 0, &data,
                         MAXIMUM_REPARSE_DATA_BUFFER_SIZE, &size, NULL)) {
        windows_fail();
        return NULL;
    }
    /* A symlink's text comes after its flags. */
    size_t start = (data.tag == IO_REPARSE_TAG_SYMLINK ? 2 : 0) + data.target_start / 2;
    size_t length = data.target_size / 2;
    if ((data.tag != IO_REPARSE_TAG_SYMLINK && data.tag != IO_REPARSE_TAG_MOUNT_POINT) ||
        offsetof(struct link_data, rest) + (start + length) * 2 > size) {
        errno = ENOSYS; /* Such as one of WSL's, which Windows cannot follow either. */
        return NULL;
    }
    wchar_t *target = data.rest + start;
    target[length] = 0;
    if (wcsncmp(target, L"\\??\\", 4) == 0)
        target[1] = L'\\';
    return narrow_path(target);
}

char *fs_read_symlink(const char *path)
{
    struct opening opening = { .takes_links = true };
    HANDLE link = native_open(FS_CWD, path, &opening);
    char *target = NULL;
    if (link && !opening.is_link)
        errno = EINVAL;
    else if (link)
        target = is_under_wine() ? native_location(link) : read_target(link);
    native_close(link);
    return target;
}

char *fs_resolve(const char *path)
{
    HANDLE file = native_open(FS_CWD, path, &(struct opening){ .way = FS_FOLLOW });
    if (!file)
        return NULL;
    char *location = native_location(file);
    native_close(file);
    /* Some RAM disks and virtual drives cannot say. */
    wchar_t *given = location ? NULL : wide_path(path);
    if (given)
        location = narrow_path(given);
    free(given);
    char *last = location ? strrchr(location, '/') : NULL;
    if (last && !last[1] && location[0] == '/') /* The top of a share. */
        *last = 0;
    return location;
}

char *fs_library_path(const char *path)
{
    wchar_t *wide = wide_path(path);
    char *text = wide ? narrow_text(wide, wcslen(wide)) : NULL;
    free(wide);
    return text;
}
