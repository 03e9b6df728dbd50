/* What the files of the Windows back end share. Include it before any other header of Windows. */
#ifndef OS_WINDOWS_WINDOWS_H
#define OS_WINDOWS_WINDOWS_H
#ifndef WIN32_LEAN_AND_MEAN
#define WIN32_LEAN_AND_MEAN
#endif
#ifndef NOGDI
#define NOGDI
#endif
#include <stdbool.h>
#include <stdint.h>
#include <windows.h>

/* Windows promises that a handle fits 32 bits. Both NULL and INVALID_HANDLE_VALUE become -1. */
static inline int fd_of(HANDLE handle)
{
    return handle ? HandleToLong(handle) : -1;
}

static inline HANDLE handle_of(int fd)
{
    return LongToHandle(fd);
}

/* Each sets errno from an error code of Windows, and gives false. EBUSY: another program has the
 * file open in a way that keeps us out. */
bool windows_fail_with(DWORD code);
bool windows_fail(void); /* With GetLastError. */

/* The caller frees what these four give. On failure they give NULL and set errno.
 *
 * Half of a surrogate pair, which a file's name may hold, becomes the three bytes that UTF-8
 * forbids for it, and back. So such a file can be found again, and its name is seen to be bad. */
wchar_t *wide_text(const char *text);
char *narrow_text(const wchar_t *text, size_t length);

/* Absolute, after `\\?\`, so it may be of any length and names no device. A relative path starts in
 * the current folder. */
wchar_t *wide_path(const char *path);
/* `C:/art` or `//server/share/art`, from an absolute path with or without `\\?\`. */
char *narrow_path(const wchar_t *path);

#endif
