/* The program's manifest makes the narrow calls take UTF-8. */
#include "client/ctl/system.h"

#include <errno.h>
#include <fcntl.h>
#include <io.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "client/io/clock.h"
#include "client/io/win32.h"
#include "protocol/windows.h"

enum { RETRY_MS = 20, REPLACE_PATIENCE_MS = 2000, LOCATION_SIZE = 4096 };

void output_init(void)
{
    windows_print_utf8();
}

/* For looking at, in nobody's way. */
static HANDLE open_any(const char *path, DWORD flags)
{
    return CreateFileA(path, 0, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, NULL,
                       OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS | flags, NULL);
}

static bool is_device(const char *path)
{
    char full[MAX_PATH] = "";
    GetFullPathNameA(path, sizeof full, full, NULL);
    return strncmp(full, "\\\\.\\", 4) == 0;
}

/* A file that is kept in the cloud is a reparse point too, but stands for no other. */
static bool is_link(const char *path)
{
    FILE_ATTRIBUTE_TAG_INFO info = { 0 };
    HANDLE file = open_any(path, FILE_FLAG_OPEN_REPARSE_POINT);
    if (file == INVALID_HANDLE_VALUE)
        return true;
    bool is_known = GetFileInformationByHandleEx(file, FileAttributeTagInfo, &info, sizeof info);
    CloseHandle(file);
    return !is_known || !info.ReparseTag || IsReparseTagNameSurrogate(info.ReparseTag);
}

enum file_kind file_kind(const char *path)
{
    if (is_device(path))
        return FILE_OTHER;
    DWORD attributes = GetFileAttributesA(path);
    if (attributes == INVALID_FILE_ATTRIBUTES)
        return FILE_ABSENT;
    if (attributes & FILE_ATTRIBUTE_REPARSE_POINT && is_link(path))
        return FILE_OTHER;
    return attributes & FILE_ATTRIBUTE_DIRECTORY ? FILE_FOLDER : FILE_REGULAR;
}

/* The system's fopen has no "x". */
FILE *file_create_new(const char *path)
{
    int fd = _open(path, _O_WRONLY | _O_CREAT | _O_EXCL | _O_BINARY, _S_IREAD | _S_IWRITE);
    FILE *file = fd < 0 ? NULL : _fdopen(fd, "wb");
    if (fd >= 0 && !file)
        _close(fd);
    return file;
}

/* Who may use a file comes from its folder. */
bool file_copy_mode(const char *from, const char *to)
{
    (void)from, (void)to;
    return true;
}

/* A virus scanner or a game may have either open for a moment. */
bool file_replace(const char *from, const char *to)
{
    int64_t deadline = atlasd_deadline(REPLACE_PATIENCE_MS);
    while (!MoveFileExA(from, to, MOVEFILE_REPLACE_EXISTING)) {
        DWORD code = GetLastError();
        bool may_pass = code == ERROR_ACCESS_DENIED || code == ERROR_SHARING_VIOLATION;
        if (!may_pass || !atlasd_time_left(deadline)) {
            errno = may_pass ? EACCES : code == ERROR_PATH_NOT_FOUND ? ENOENT : EIO;
            return false;
        }
        Sleep(RETRY_MS);
    }
    return true;
}

char *folder_location(const char *folder)
{
    char path[LOCATION_SIZE];
    HANDLE file = open_any(folder, 0);
    DWORD length = 0;
    if (file != INVALID_HANDLE_VALUE) {
        length = GetFinalPathNameByHandleA(file, path, sizeof path, 0);
        CloseHandle(file);
    }
    /* Some drives, such as RAM disks, have no final name. */
    if ((!length || length >= sizeof path) && !_fullpath(path, folder, sizeof path))
        return NULL;
    for (char *separator = path; (separator = strchr(separator, '\\'));)
        *separator = '/';
    char *start = path;
    if (strncmp(path, "//?/UNC/", 8) == 0)
        *(start += 6) = '/';
    else if (strncmp(path, "//?/", 4) == 0)
        start += 4;
    return _strdup(start);
}

int folder_lock(const char *folder)
{
    BY_HANDLE_FILE_INFORMATION info;
    HANDLE file = open_any(folder, 0);
    if (file == INVALID_HANDLE_VALUE)
        return -1;
    bool is_known = GetFileInformationByHandle(file, &info);
    CloseHandle(file);
    if (!is_known)
        return -1;
    HANDLE event = windows_lock_folder(
        info.dwVolumeSerialNumber, (uint64_t)info.nFileIndexHigh << 32 | info.nFileIndexLow, true);
    return event ? HandleToLong(event) : -1;
}

void folder_unlock(int lock)
{
    if (lock >= 0)
        CloseHandle(LongToHandle(lock));
}

void pause_for(int milliseconds)
{
    Sleep((DWORD)milliseconds);
}

int64_t wall_microseconds(void)
{
    const int64_t before_1970 = INT64_C(11644473600000000);
    FILETIME now;
    GetSystemTimePreciseAsFileTime(&now);
    return ((int64_t)now.dwHighDateTime << 32 | now.dwLowDateTime) / 10 - before_1970;
}
