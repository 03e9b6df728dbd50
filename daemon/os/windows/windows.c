#include "os/windows/windows.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <wchar.h>

#define VERBATIM L"\\\\?\\"
#define VERBATIM_SHARE L"\\\\?\\UNC\\"
#define LENGTH(literal) (sizeof(literal) / sizeof(wchar_t) - 1)

static const struct {
    DWORD code;
    int number;
} errors[] = {
    { ERROR_FILE_NOT_FOUND, ENOENT },
    { ERROR_PATH_NOT_FOUND, ENOENT },
    { ERROR_INVALID_DRIVE, ENOENT },
    { ERROR_BAD_NETPATH, ENOENT },
    { ERROR_BAD_NET_NAME, ENOENT },
    { ERROR_DELETE_PENDING, ENOENT },
    { ERROR_MOD_NOT_FOUND, ENOENT },
    { ERROR_DIRECTORY, ENOTDIR },
    { ERROR_FILE_EXISTS, EEXIST },
    { ERROR_ALREADY_EXISTS, EEXIST },
    { ERROR_DIR_NOT_EMPTY, ENOTEMPTY },
    { ERROR_ACCESS_DENIED, EACCES },
    { ERROR_NETWORK_ACCESS_DENIED, EACCES },
    { ERROR_CANT_ACCESS_FILE, EACCES },
    { ERROR_LOGON_FAILURE, EACCES },
    { ERROR_PRIVILEGE_NOT_HELD, EPERM },
    { ERROR_WRITE_PROTECT, EROFS },
    { ERROR_SHARING_VIOLATION, EBUSY },
    { ERROR_LOCK_VIOLATION, EBUSY },
    { ERROR_USER_MAPPED_FILE, EBUSY },
    { ERROR_BUSY, EBUSY },
    { ERROR_DISK_FULL, ENOSPC },
    { ERROR_HANDLE_DISK_FULL, ENOSPC },
    { ERROR_FILE_TOO_LARGE, EFBIG },
    { ERROR_NOT_ENOUGH_MEMORY, ENOMEM },
    { ERROR_OUTOFMEMORY, ENOMEM },
    { ERROR_COMMITMENT_LIMIT, ENOMEM },
    { ERROR_NO_SYSTEM_RESOURCES, ENOMEM },
    { ERROR_TOO_MANY_OPEN_FILES, EMFILE },
    { ERROR_TOO_MANY_LINKS, EMLINK },
    { ERROR_NOT_SAME_DEVICE, EXDEV },
    { ERROR_NOT_READY, ENODEV },
    { ERROR_DEV_NOT_EXIST, ENODEV },
    { ERROR_FILENAME_EXCED_RANGE, ENAMETOOLONG },
    { ERROR_CANT_RESOLVE_FILENAME, ELOOP },
    { ERROR_NO_UNICODE_TRANSLATION, EILSEQ },
    { ERROR_INVALID_NAME, EINVAL },
    { ERROR_BAD_PATHNAME, EINVAL },
    { ERROR_INVALID_PARAMETER, EINVAL },
    { ERROR_NOT_A_REPARSE_POINT, EINVAL },
    { ERROR_INVALID_HANDLE, EBADF },
    { ERROR_INVALID_FUNCTION, ENOSYS },
    { ERROR_NOT_SUPPORTED, ENOSYS },
    { ERROR_CALL_NOT_IMPLEMENTED, ENOSYS },
    { ERROR_BAD_EXE_FORMAT, ENOEXEC },
    { ERROR_BROKEN_PIPE, EPIPE },
    { ERROR_NO_DATA, EPIPE },
    { ERROR_PIPE_NOT_CONNECTED, EPIPE },
    { ERROR_OPERATION_ABORTED, EINTR },
    { ERROR_SEM_TIMEOUT, ETIMEDOUT },
    { ERROR_TIMEOUT, ETIMEDOUT },
    { WAIT_TIMEOUT, ETIMEDOUT },
};

bool windows_fail_with(DWORD code)
{
    errno = EIO;
    for (size_t i = 0; i < ARRAYSIZE(errors); i++)
        if (errors[i].code == code)
            errno = errors[i].number;
    return false;
}

bool windows_fail(void)
{
    return windows_fail_with(GetLastError());
}

static bool starts_with_half(const char *text)
{
    const unsigned char *bytes = (const unsigned char *)text;
    return bytes[0] == 0xED && (bytes[1] & 0xE0) == 0xA0 && (bytes[2] & 0xC0) == 0x80;
}

wchar_t *wide_text(const char *text)
{
    wchar_t *wide = calloc(strlen(text) + 1, sizeof *wide), *end = wide;
    while (wide && *text) {
        int size = 0;
        while (text[size] && !starts_with_half(text + size))
            size++;
        if (size) {
            int length = MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, text, size, end, size);
            if (!length) {
                free(wide);
                errno = EILSEQ;
                return NULL;
            }
            text += size;
            end += length;
        } else {
            *end++ = 0xD000 | (text[1] & 0x3F) << 6 | (text[2] & 0x3F);
            text += 3;
        }
    }
    return wide;
}

char *narrow_text(const wchar_t *text, size_t length)
{
    char *narrow = malloc(length * 3 + 1), *end = narrow;
    for (size_t at = 0; narrow && at < length;) {
        int count = 0;
        for (size_t i = at; i < length; i = at + count) {
            bool is_pair = i + 1 < length && IS_SURROGATE_PAIR(text[i], text[i + 1]);
            if (!is_pair && (IS_HIGH_SURROGATE(text[i]) || IS_LOW_SURROGATE(text[i])))
                break;
            count += 1 + is_pair;
        }
        if (count) {
            end += WideCharToMultiByte(CP_UTF8, 0, text + at, count, end, count * 3, NULL, NULL);
            at += count;
        } else {
            *end++ = (char)0xED;
            *end++ = (char)(0x80 | (text[at] >> 6 & 0x3F));
            *end++ = (char)(0x80 | (text[at++] & 0x3F));
        }
    }
    if (narrow)
        *end = 0;
    return narrow;
}

static wchar_t *joined(const wchar_t *start, const wchar_t *rest)
{
    wchar_t *whole = malloc((wcslen(start) + wcslen(rest) + 1) * sizeof *whole);
    if (whole)
        wcscat(wcscpy(whole, start), rest);
    return whole;
}

/* Whether it is absolute with no part that is empty, `.` or `..`, as the daemon's own paths are. */
static bool is_canonical(const wchar_t *path)
{
    bool has_drive = path[0] && path[1] == L':' && path[2] == L'\\';
    if (!has_drive && wcsncmp(path, L"\\\\", 2) != 0)
        return false;
    for (const wchar_t *slash = path + 1 + has_drive; *slash;) {
        size_t length = wcscspn(slash + 1, L"\\");
        if (length <= 2 && wcsspn(slash + 1, L".") == length)
            return false;
        slash += length + 1;
    }
    return true;
}

static wchar_t *full_path(const wchar_t *path)
{
    DWORD room = GetFullPathNameW(path, 0, NULL, NULL);
    wchar_t *full = room ? malloc(room * sizeof *full) : NULL;
    if (full && GetFullPathNameW(path, room, full, NULL) - 1 < room - 1)
        return full;
    free(full);
    errno = ENOENT;
    return NULL;
}

wchar_t *wide_path(const char *path)
{
    wchar_t *full = wide_text(path);
    for (wchar_t *at = full; at && (at = wcschr(at, L'/'));)
        *at = L'\\';
    if (!full || wcsncmp(full, VERBATIM, LENGTH(VERBATIM)) == 0)
        return full;
    /* Not for all, since it drops a final dot or space and takes `aux.png` for a device. */
    if (!is_canonical(full)) {
        wchar_t *given = full;
        full = full_path(given);
        free(given);
        if (!full)
            return NULL;
    }
    wchar_t *verbatim = NULL;
    if (wcsncmp(full, L"\\\\.\\", 4) == 0)
        errno = EINVAL;
    else
        verbatim = full[0] == L'\\' ? joined(VERBATIM_SHARE, full + 2) : joined(VERBATIM, full);
    free(full);
    return verbatim;
}

char *narrow_path(const wchar_t *path)
{
    bool is_share = wcsncmp(path, VERBATIM_SHARE, LENGTH(VERBATIM_SHARE)) == 0;
    if (is_share)
        path += LENGTH(VERBATIM_SHARE) - 2;
    else if (wcsncmp(path, VERBATIM, LENGTH(VERBATIM)) == 0 && path[4] && path[5] == L':')
        path += LENGTH(VERBATIM);
    char *narrow = narrow_text(path, wcslen(path));
    if (!narrow)
        return NULL;
    for (char *at = narrow; (at = strchr(at, '\\'));)
        *at = '/';
    if (is_share)
        narrow[0] = '/';
    else if (narrow[0] >= 'a' && narrow[0] <= 'z' && narrow[1] == ':')
        narrow[0] += 'A' - 'a';
    return narrow;
}
