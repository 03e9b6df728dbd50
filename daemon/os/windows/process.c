#include "os/process.h"

#include <stdio.h>
#include <stdlib.h>

#include "os/windows/spawn.h"

#include <bcrypt.h>
#include <psapi.h>
#include <winsock2.h>

void process_init(const char *program)
{
    (void)program;
    /* A drive with no disk in it is an error, and not a question in a window. */
    SetErrorMode(SEM_FAILCRITICALERRORS);
    WSAStartup(MAKEWORD(2, 2), &(WSADATA){ 0 });
}

int process_id(void)
{
    return (int)GetCurrentProcessId();
}

bool random_fill(void *data, size_t size)
{
    return BCryptGenRandom(NULL, data, (ULONG)size, BCRYPT_USE_SYSTEM_PREFERRED_RNG) == 0 ||
           windows_fail_with(ERROR_GEN_FAILURE);
}

int64_t process_virtual_bytes(void)
{
    MEMORYSTATUSEX status = { .dwLength = sizeof status };
    return GlobalMemoryStatusEx(&status)
               ? (int64_t)(status.ullTotalVirtual - status.ullAvailVirtual)
               : -1;
}

int64_t process_resident_bytes(void)
{
    PROCESS_MEMORY_COUNTERS counters;
    return K32GetProcessMemoryInfo(GetCurrentProcess(), &counters, sizeof counters)
               ? (int64_t)counters.WorkingSetSize
               : -1;
}

int64_t process_open_descriptors(void)
{
    DWORD count = 0;
    GetProcessHandleCount(GetCurrentProcess(), &count);
    return count ? (int64_t)count : -1;
}

int64_t process_descriptor_limit(void)
{
    return -1;
}

void process_raise_descriptor_limit(void)
{
}

/* No documented call gives another's command line or folder. */
struct process_about process_about(int pid)
{
    struct process_about about = { 0 };
    HANDLE process = OpenProcess(PROCESS_QUERY_LIMITED_INFORMATION, FALSE, pid);
    if (!process)
        return about;
    wchar_t path[LONGEST_PATH];
    DWORD length = LONGEST_PATH;
    if (QueryFullProcessImageNameW(process, 0, path, &length)) {
        const wchar_t *name = wcsrchr(path, L'\\'), *dot = wcsrchr(path, L'.');
        name = name ? name + 1 : path;
        char *text = narrow_text(name, dot && dot > name ? (size_t)(dot - name) : wcslen(name));
        snprintf(about.program, sizeof about.program, "%s", text ? text : "");
        free(text);
    }
    CloseHandle(process);
    return about;
}

/* Beside the program or among the system's, and never in the working directory, which may be art.
 */
void *library_open(const char *name)
{
    return LoadLibraryExA(name, NULL, LOAD_LIBRARY_SEARCH_DEFAULT_DIRS);
}

void *library_find(void *library, const char *symbol)
{
    return (void *)GetProcAddress(library, symbol);
}

const char *library_error(void)
{
    return GetLastError() == ERROR_PROC_NOT_FOUND ? "it lacks a function"
                                                  : "it, or a DLL that it needs, cannot be loaded";
}

char *user_cache_folder(void)
{
    const wchar_t *folder = _wgetenv(L"LOCALAPPDATA");
    return folder && *folder ? narrow_path(folder) : NULL;
}
