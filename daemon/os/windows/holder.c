/* Whose a socket is, by the system's tables of them. */
#include <stdlib.h>

#include "os/socket.h"

#include <iphlpapi.h>

/* An IPv4 host is mapped into IPv6. The port is in the network's byte order. */
struct endpoint {
    uint8_t host[16];
    uint16_t port;
};

struct row {
    struct endpoint local, remote;
    DWORD state, pid;
};

static struct endpoint endpoint_at(const void *host, size_t size, DWORD port)
{
    struct endpoint endpoint = { .host = { [10] = 0xff, 0xff }, .port = (uint16_t)port };
    memcpy(endpoint.host + sizeof endpoint.host - size, host, size);
    return endpoint;
}

static struct endpoint endpoint_of(const struct sockaddr_storage *address)
{
    return address->ss_family == AF_INET
               ? endpoint_at(&ADDRESS_V4(address)->sin_addr, 4, ADDRESS_V4(address)->sin_port)
               : endpoint_at(&ADDRESS_V6(address)->sin6_addr, 16, ADDRESS_V6(address)->sin6_port);
}

static struct row row_at(const void *table, int family, DWORD index)
{
    if (family == AF_INET) {
        const MIB_TCPROW_OWNER_PID *row = ((const MIB_TCPTABLE_OWNER_PID *)table)->table + index;
        return (struct row){ endpoint_at(&row->dwLocalAddr, 4, row->dwLocalPort),
                             endpoint_at(&row->dwRemoteAddr, 4, row->dwRemotePort), row->dwState,
                             row->dwOwningPid };
    }
    const MIB_TCP6ROW_OWNER_PID *row = ((const MIB_TCP6TABLE_OWNER_PID *)table)->table + index;
    return (struct row){ endpoint_at(row->ucLocalAddr, 16, row->dwLocalPort),
                         endpoint_at(row->ucRemoteAddr, 16, row->dwRemotePort), row->dwState,
                         row->dwOwningPid };
}

/* It starts with its count of rows. The caller frees it. NULL on failure. */
static DWORD *read_table(int family, TCP_TABLE_CLASS kind)
{
    for (DWORD size = 32 << 10;; size *= 2) {
        DWORD *table = malloc(size);
        DWORD result = table ? GetExtendedTcpTable(table, &size, FALSE, family, kind, 0)
                             : ERROR_NOT_ENOUGH_MEMORY;
        if (result == NO_ERROR)
            return table;
        free(table);
        if (result != ERROR_INSUFFICIENT_BUFFER)
            return NULL;
    }
}

/* Replaces *wanted with the first row that suits it. */
static bool find_row(int family, TCP_TABLE_CLASS kind, struct row *wanted,
                     bool (*suits)(const struct row *row, const struct row *wanted))
{
    DWORD *table = read_table(family, kind);
    bool is_found = false;
    for (DWORD i = 0; table && !is_found && i < *table; i++) {
        struct row row = row_at(table, family, i);
        if ((is_found = suits(&row, wanted)))
            *wanted = row;
    }
    free(table);
    return is_found;
}

static bool has_same_ends(const struct row *row, const struct row *wanted)
{
    return memcmp(&row->local, &wanted->local, sizeof row->local) == 0 &&
           memcmp(&row->remote, &wanted->remote, sizeof row->remote) == 0;
}

union user {
    TOKEN_USER token;
    char room[sizeof(TOKEN_USER) + SECURITY_MAX_SID_SIZE];
};

static bool find_user(DWORD pid, union user *user)
{
    HANDLE token, process = OpenProcess(PROCESS_QUERY_LIMITED_INFORMATION, FALSE, pid);
    if (!process)
        return false;
    bool ok = OpenProcessToken(process, TOKEN_QUERY, &token);
    CloseHandle(process);
    if (ok) {
        ok = GetTokenInformation(token, TokenUser, user, sizeof *user, &(DWORD){ 0 });
        CloseHandle(token);
    }
    return ok;
}

/* Wine knows of one user only, and takes tens of milliseconds over a table to say no more. */
static bool can_tell_users_apart(void)
{
    return !GetProcAddress(GetModuleHandleW(L"ntdll.dll"), "wine_get_version");
}

/* A user's own processes are open to them, so one that cannot be looked at is another's. The
 * system's account stands for root. */
bool socket_peer_is_other_user(int connection)
{
    if (!can_tell_users_apart())
        return false;
    struct sockaddr_storage ours, theirs;
    if (getsockname(connection, (struct sockaddr *)&ours, &(int){ sizeof ours }) != 0 ||
        getpeername(connection, (struct sockaddr *)&theirs, &(int){ sizeof theirs }) != 0)
        return true;
    struct row row = { .local = endpoint_of(&theirs), .remote = endpoint_of(&ours) };
    if (!find_row(AF_INET, TCP_TABLE_OWNER_PID_CONNECTIONS, &row, has_same_ends) &&
        !find_row(AF_INET6, TCP_TABLE_OWNER_PID_CONNECTIONS, &row, has_same_ends))
        return false;
    if (!row.pid) /* One that has been closed has no owner any more. */
        return row.state == MIB_TCP_STATE_TIME_WAIT;
    union user we, they;
    return !find_user(GetCurrentProcessId(), &we) || !find_user(row.pid, &they) ||
           !(EqualSid(we.token.User.Sid, they.token.User.Sid) ||
             IsWellKnownSid(they.token.User.Sid, WinLocalSystemSid));
}

static bool is_any_host(const struct endpoint *endpoint)
{
    static const uint8_t any_v6[16], any_v4[16] = { [10] = 0xff, 0xff };
    return memcmp(endpoint->host, any_v6, 16) == 0 || memcmp(endpoint->host, any_v4, 16) == 0;
}

static bool overlaps(const struct row *row, const struct row *wanted)
{
    return row->local.port == wanted->local.port &&
           (is_any_host(&row->local) || is_any_host(&wanted->local) ||
            memcmp(row->local.host, wanted->local.host, sizeof row->local.host) == 0);
}

/* A socket that takes both families is in both tables. */
bool socket_find_holder(const struct sockaddr_storage *address, struct socket_holder *holder)
{
    struct row row = { .local = endpoint_of(address) };
    bool takes_both = address->ss_family == AF_INET6 && is_any_host(&row.local);
    bool is_found =
        row.local.port &&
        (find_row(address->ss_family, TCP_TABLE_OWNER_PID_LISTENER, &row, overlaps) ||
         (takes_both && find_row(AF_INET, TCP_TABLE_OWNER_PID_LISTENER, &row, overlaps)));
    *holder = (struct socket_holder){ .pid = (int)row.pid };
    return is_found && row.pid;
}
