/* What atlasd and atlasctl must do alike on Windows. Include it after <windows.h>. */
#ifndef PROTOCOL_WINDOWS_H
#define PROTOCOL_WINDOWS_H
#include <fcntl.h>
#include <io.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

/* The console is shared, and keeps what we set after we have gone. */
static inline UINT *code_page_before(void)
{
    static UINT code_page;
    return &code_page;
}

static inline void restore_console(void)
{
    fflush(NULL);
    SetConsoleOutputCP(*code_page_before());
}

static inline BOOL WINAPI restore_console_on_event(DWORD event)
{
    (void)event;
    SetConsoleOutputCP(*code_page_before());
    return FALSE;
}

/* Once, before anything is printed. Bytes then pass as they are, and a console takes them for
 * UTF-8. */
static inline void windows_print_utf8(void)
{
    _setmode(_fileno(stdout), _O_BINARY);
    _setmode(_fileno(stderr), _O_BINARY);
    /* Without a buffer, printf makes a call of Windows for each byte. */
    setvbuf(stdout, NULL, _IOFBF, 64 << 10);
    setvbuf(stderr, NULL, _IOFBF, 4096);
    *code_page_before() = GetConsoleOutputCP();
    if (*code_page_before() && SetConsoleOutputCP(CP_UTF8)) {
        atexit(restore_console);
        SetConsoleCtrlHandler(restore_console_on_event, TRUE);
    }
}

/* Windows cannot lock a folder, so the lock is an event that is named for the folder's volume and
 * file index, and whoever made that holds it until it is closed. NULL on failure, when GetLastError
 * gives ERROR_LOCK_VIOLATION if another holds it. */
static inline HANDLE windows_lock_folder(uint64_t volume, uint64_t index, bool waits)
{
    enum { LOCK_RETRY_MS = 20 };
    char name[64];
    snprintf(name, sizeof name, "Global\\atlasd-folder-%llx-%llx", (unsigned long long)volume,
             (unsigned long long)index);
    for (;; Sleep(LOCK_RETRY_MS)) {
        HANDLE event = CreateEventA(NULL, TRUE, FALSE, name);
        /* Access is denied to another user's. */
        if (GetLastError() != (event ? ERROR_ALREADY_EXISTS : ERROR_ACCESS_DENIED))
            return event;
        if (event)
            CloseHandle(event);
        if (!waits) {
            SetLastError(ERROR_LOCK_VIOLATION);
            return NULL;
        }
    }
}

#endif
