#include "os/console.h"

#include <fcntl.h>
#include <io.h>
#include <stdlib.h>

#include "os/windows/streams.h"
#include "protocol/windows.h"

void console_init(void)
{
    windows_print_utf8();
}

HANDLE open_nothing(void)
{
    return CreateFileW(L"NUL", GENERIC_READ | GENERIC_WRITE, FILE_SHARE_READ | FILE_SHARE_WRITE,
                       NULL, OPEN_EXISTING, 0, NULL);
}

/* A stream that the process was started without has no descriptor for stream_send to replace. */
void console_fill(void)
{
    FILE *const streams[] = { stdin, stdout, stderr };
    for (size_t i = 0; i < ARRAYSIZE(streams); i++)
        if (_fileno(streams[i]) < 0 || _get_osfhandle(_fileno(streams[i])) < 0)
            freopen("NUL", i ? "wb" : "rb", streams[i]);
}

int console_fd(enum console_stream stream)
{
    return fd_of(GetStdHandle(stream == CONSOLE_OUTPUT ? STD_OUTPUT_HANDLE : STD_ERROR_HANDLE));
}

/* Not _isatty, which holds for NUL too. */
bool console_is_terminal(enum console_stream stream)
{
    return GetConsoleMode(handle_of(console_fd(stream)), &(DWORD){ 0 });
}

bool console_is_journal(enum console_stream stream)
{
    (void)stream;
    return false;
}

bool stream_send(FILE *stream, HANDLE handle)
{
    if (handle == INVALID_HANDLE_VALUE)
        return windows_fail();
    int fd = _open_osfhandle((intptr_t)handle, _O_BINARY);
    if (fd < 0) {
        CloseHandle(handle);
        return false;
    }
    fflush(stream);
    bool ok = _dup2(fd, _fileno(stream)) == 0;
    _close(fd);
    SetStdHandle(stream == stdout ? STD_OUTPUT_HANDLE : STD_ERROR_HANDLE,
                 handle_of((int)_get_osfhandle(_fileno(stream))));
    return ok;
}

static HANDLE open_log(const wchar_t *path, DWORD access, DWORD disposition)
{
    return CreateFileW(path, access | FILE_READ_ATTRIBUTES | SYNCHRONIZE,
                       FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, NULL, disposition,
                       FILE_ATTRIBUTE_NORMAL, NULL);
}

bool console_send_errors(const char *path)
{
    wchar_t *wide = wide_path(path);
    bool ok = wide && stream_send(stderr, open_log(wide, FILE_APPEND_DATA, OPEN_ALWAYS));
    free(wide);
    return ok;
}

/* A program that shows the log may keep it, or the old one, from being moved. */
static void empty_log(const wchar_t *path)
{
    HANDLE file = open_log(path, GENERIC_WRITE, TRUNCATE_EXISTING);
    if (file == INVALID_HANDLE_VALUE)
        return;
    CloseHandle(file);
    fputs(LOG_WAS_EMPTIED, stderr);
}

void console_rotate_errors(const char *path, const char *old_path, int64_t limit)
{
    LARGE_INTEGER size;
    if (!GetFileSizeEx(handle_of(console_fd(CONSOLE_ERRORS)), &size) || size.QuadPart < limit)
        return;
    wchar_t *from = wide_path(path), *to = wide_path(old_path);
    if (from && to) {
        bool is_clear = MoveFileExW(from, to, MOVEFILE_REPLACE_EXISTING) ||
                        GetLastError() == ERROR_FILE_NOT_FOUND;
        if (!is_clear || !console_send_errors(path))
            empty_log(from);
    }
    free(to);
    free(from);
}
