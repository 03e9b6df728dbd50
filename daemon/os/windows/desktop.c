#include "os/desktop.h"

#include <stdlib.h>

#include "os/console.h"
#include "os/windows/windows.h"

#include <objbase.h>
#include <shellapi.h>

/* Loaded only now: with the shell's libraries every start is slower, and the console's events for
 * logging off and shutting down no longer come. */
static void *find_call(const wchar_t *library, const char *name)
{
    HMODULE module = LoadLibraryExW(library, NULL, LOAD_LIBRARY_SEARCH_SYSTEM32);
    return module ? (void *)GetProcAddress(module, name) : NULL;
}

bool desktop_open_url(const char *url)
{
    __typeof__(CoInitializeEx) *start_com = find_call(L"ole32.dll", "CoInitializeEx");
    __typeof__(CoUninitialize) *stop_com = find_call(L"ole32.dll", "CoUninitialize");
    __typeof__(ShellExecuteExA) *execute = find_call(L"shell32.dll", "ShellExecuteExA");
    if (!start_com || !stop_com || !execute)
        return windows_fail();
    HRESULT started = start_com(NULL, COINIT_APARTMENTTHREADED | COINIT_DISABLE_OLE1DDE);
    SHELLEXECUTEINFOA order = { .cbSize = sizeof order,
                                .fMask = SEE_MASK_NOASYNC | SEE_MASK_FLAG_NO_UI,
                                .lpVerb = "open",
                                .lpFile = url,
                                .nShow = SW_SHOWNORMAL };
    DWORD code = execute(&order) ? NO_ERROR : GetLastError();
    if (SUCCEEDED(started))
        stop_com();
    return code == NO_ERROR || windows_fail_with(code);
}

bool desktop_drops_files(void)
{
    return true;
}

bool desktop_owns_window(void)
{
    DWORD sharers[2];
    return GetConsoleProcessList(sharers, ARRAYSIZE(sharers)) == 1 &&
           console_is_terminal(CONSOLE_ERRORS) &&
           GetConsoleMode(GetStdHandle(STD_INPUT_HANDLE), &(DWORD){ 0 });
}

void desktop_settle_in(const char *title)
{
    /* Nor could the working directory be renamed or deleted. */
    wchar_t system[MAX_PATH];
    if (GetSystemDirectoryW(system, ARRAYSIZE(system)))
        SetCurrentDirectoryW(system);
    if (!desktop_owns_window())
        return;
    SetConsoleTitleA(title);
    /* A stray click would start a selection, which holds up all output, and with that the saves. */
    HANDLE input = GetStdHandle(STD_INPUT_HANDLE);
    DWORD mode = 0;
    GetConsoleMode(input, &mode);
    SetConsoleMode(input, (mode | ENABLE_EXTENDED_FLAGS) & ~ENABLE_QUICK_EDIT_MODE);
}
