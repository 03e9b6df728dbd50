/* Other processes, and who listens on a port. */
#include <stdlib.h>
#include <wchar.h>

#include "client/ctl/system.h"
#include "client/io/win32.h"

#include <winsock2.h>
#include <ws2tcpip.h>

#include <iphlpapi.h>

/* The caller frees it. NULL if the process is closed to us. */
static TOKEN_USER *user_of(DWORD pid)
{
    DWORD size = sizeof(TOKEN_USER) + SECURITY_MAX_SID_SIZE;
    HANDLE token = NULL, process = OpenProcess(PROCESS_QUERY_LIMITED_INFORMATION, FALSE, pid);
    TOKEN_USER *user = malloc(size);
    if (!user || !process || !OpenProcessToken(process, TOKEN_QUERY, &token) ||
        !GetTokenInformation(token, TokenUser, user, size, &size)) {
        free(user);
        user = NULL;
    }
    if (token)
        CloseHandle(token);
    if (process)
        CloseHandle(process);
    return user;
}

static bool process_is_ours(DWORD pid)
{
    TOKEN_USER *we = user_of(GetCurrentProcessId()), *they = user_of(pid);
    bool is_ours = we && they && EqualSid(we->User.Sid, they->User.Sid);
    free(they);
    free(we);
    return is_ours;
}

/* Adds to *ours. False if another user listens there, or the table cannot be had. */
static bool count_listeners(ULONG family, int port, int *ours)
{
    DWORD size = 1 << 20; /* Room for many thousands. */
    union {
        MIB_TCPTABLE_OWNER_PID v4;
        MIB_TCP6TABLE_OWNER_PID v6;
    } *table = malloc(size);
    bool ok = table && GetExtendedTcpTable(table, &size, FALSE, family,
                                           TCP_TABLE_OWNER_PID_LISTENER, 0) == NO_ERROR;
    for (DWORD i = 0; ok && i < table->v4.dwNumEntries; i++) {
        const MIB_TCPROW_OWNER_PID *v4 = table->v4.table;
        const MIB_TCP6ROW_OWNER_PID *v6 = table->v6.table;
        if (ntohs((u_short)(family == AF_INET ? v4[i].dwLocalPort : v6[i].dwLocalPort)) != port)
            continue;
        ok = process_is_ours(family == AF_INET ? v4[i].dwOwningPid : v6[i].dwOwningPid);
        ++*ours;
    }
    free(table);
    return ok;
}

/* On any address of either family, since `localhost` may lead to each. */
bool port_is_ours(int port)
{
    int ours = 0;
    return count_listeners(AF_INET, port, &ours) && count_listeners(AF_INET6, port, &ours) && ours;
}

bool daemon_is_running(long long pid)
{
    HANDLE process =
        OpenProcess(PROCESS_QUERY_LIMITED_INFORMATION | SYNCHRONIZE, FALSE, (DWORD)pid);
    if (!process)
        return false;
    wchar_t path[4096];
    bool is_running = WaitForSingleObject(process, 0) == WAIT_TIMEOUT &&
                      QueryFullProcessImageNameW(process, 0, path, &(DWORD){ ARRAYSIZE(path) }) &&
                      wcsrchr(path, L'\\') && _wcsnicmp(wcsrchr(path, L'\\'), L"\\atlasd", 7) == 0;
    CloseHandle(process);
    return is_running;
}
