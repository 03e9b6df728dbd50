/* By the wide calls, since the narrow ones take the user's code page for UTF-8. */
#include "client/io/system.h"

#ifdef _WIN32
#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/utime.h>
#include <wchar.h>

#include "client/io/win32.h"

enum { WIDE_SIZE = 4096, UTF8_PER_UNIT = 3 };

static bool widen(const char *text, wchar_t wide[WIDE_SIZE])
{
    if (MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, text, -1, wide, WIDE_SIZE))
        return true;
    errno = GetLastError() == ERROR_INSUFFICIENT_BUFFER ? ENAMETOOLONG : EILSEQ;
    return false;
}

static bool narrow(const wchar_t *wide, char *text, size_t size)
{
    return WideCharToMultiByte(CP_UTF8, 0, wide, -1, text, (int)size, NULL, NULL) != 0;
}

FILE *atlasd_disk_open(const char *path, uint64_t *size)
{
    wchar_t wide[WIDE_SIZE];
    struct _stat64 status;
    FILE *file = widen(path, wide) ? _wfopen(wide, L"rbN") : NULL; /* N: not for child processes. */
    if (!file)
        return NULL;
    if (_fstat64(_fileno(file), &status) == 0 && (status.st_mode & _S_IFMT) == _S_IFREG) {
        *size = (uint64_t)status.st_size;
        return file;
    }
    fclose(file);
    errno = EINVAL;
    return NULL;
}

FILE *atlasd_disk_create(const char *path)
{
    wchar_t wide[WIDE_SIZE];
    return widen(path, wide) ? _wfopen(wide, L"wbN") : NULL;
}

void atlasd_disk_make_folder(const char *path)
{
    wchar_t wide[WIDE_SIZE];
    if (widen(path, wide))
        CreateDirectoryW(wide, NULL);
}

bool atlasd_disk_remove(const char *path)
{
    wchar_t wide[WIDE_SIZE];
    return widen(path, wide) && DeleteFileW(wide);
}

void atlasd_disk_touch(const char *path)
{
    wchar_t wide[WIDE_SIZE];
    if (widen(path, wide))
        _wutime(wide, NULL);
}

static uint64_t from_halves(DWORD high, DWORD low)
{
    return (uint64_t)high << 32 | low;
}

void atlasd_disk_list(const char *folder,
                      void (*visit)(void *context, const struct disk_file *file), void *context)
{
    char pattern[WIDE_SIZE], name[UTF8_PER_UNIT * MAX_PATH];
    wchar_t wide[WIDE_SIZE];
    WIN32_FIND_DATAW item;
    if ((size_t)snprintf(pattern, sizeof pattern, "%s/*", folder) >= sizeof pattern ||
        !widen(pattern, wide))
        return;
    HANDLE listing = FindFirstFileW(wide, &item);
    if (listing == INVALID_HANDLE_VALUE)
        return;
    do {
        FILETIME at = item.ftLastWriteTime;
        if (!(item.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY) &&
            narrow(item.cFileName, name, sizeof name))
            visit(context,
                  &(struct disk_file){ name, from_halves(item.nFileSizeHigh, item.nFileSizeLow),
                                       (int64_t)from_halves(at.dwHighDateTime, at.dwLowDateTime) });
    } while (FindNextFileW(listing, &item));
    FindClose(listing);
}

char *atlasd_variable(const char *name)
{
    wchar_t wide[WIDE_SIZE];
    const wchar_t *value = widen(name, wide) ? _wgetenv(wide) : NULL;
    if (!value || !value[0])
        return NULL;
    size_t size = UTF8_PER_UNIT * wcslen(value) + 1;
    char *text = malloc(size);
    if (text && narrow(value, text, size))
        return text;
    free(text);
    return NULL;
}

/* Not gethostname, which needs Winsock: a build without networking does not link that. */
void atlasd_host_name(char *name, size_t size)
{
    wchar_t wide[MAX_COMPUTERNAME_LENGTH + 1];
    DWORD length = MAX_COMPUTERNAME_LENGTH + 1;
    if (!GetComputerNameW(wide, &length) || !narrow(wide, name, size))
        name[0] = '\0';
}

void atlasd_program_name(char *name, size_t size)
{
    wchar_t path[WIDE_SIZE] = L"";
    GetModuleFileNameW(NULL, path, WIDE_SIZE - 1);
    const wchar_t *slash = wcsrchr(path, L'\\');
    if (!slash || !narrow(slash + 1, name, size))
        name[0] = '\0';
}

uint32_t atlasd_process_id(void)
{
    return GetCurrentProcessId();
}
#endif
