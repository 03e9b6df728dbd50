/* Other processes, and who listens on a port. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "client/ctl/system.h"

#ifdef __linux__
enum { COLUMN_ADDRESS = 1, COLUMN_STATE = 3, COLUMN_USER = 7, STATE_LISTENING = 0x0a };

struct listeners {
    int ours, others;
};

static const char *column_at(const char *line, int index)
{
    line += strspn(line, " ");
    while (index-- > 0) {
        line += strcspn(line, " ");
        line += strspn(line, " ");
    }
    return line;
}

/* False if the table cannot be read whole. A system without IPv6 has none for that. */
static bool count_listeners(const char *table, int port, struct listeners *listeners)
{
    FILE *file = fopen(table, "r");
    if (!file)
        return errno == ENOENT;
    for (char line[512]; fgets(line, sizeof line, file);) {
        const char *colon = strchr(column_at(line, COLUMN_ADDRESS), ':');
        if (!colon || strtol(colon + 1, NULL, 16) != port ||
            strtol(column_at(line, COLUMN_STATE), NULL, 16) != STATE_LISTENING)
            continue;
        if (strtoul(column_at(line, COLUMN_USER), NULL, 10) == geteuid())
            listeners->ours++;
        else
            listeners->others++;
    }
    bool is_whole = !ferror(file);
    fclose(file);
    return is_whole;
}

/* On any address of either family, since `localhost` may lead to each. */
bool port_is_ours(int port)
{
    struct listeners listeners = { 0 };
    return count_listeners("/proc/net/tcp", port, &listeners) &&
           count_listeners("/proc/net/tcp6", port, &listeners) && listeners.ours > 0 &&
           listeners.others == 0;
}
#elif defined __APPLE__
#include <arpa/inet.h>
#include <libproc.h>

enum { MAX_PROCESSES = 8192, MAX_DESCRIPTORS = 1024 /* The daemon listens on one of its first. */ };

static bool listens_on(int pid, int port)
{
    struct proc_fdinfo fds[MAX_DESCRIPTORS];
    int count = proc_pidinfo(pid, PROC_PIDLISTFDS, 0, fds, sizeof fds) / (int)sizeof *fds;
    for (int i = 0; i < count; i++) {
        struct socket_fdinfo info;
        const struct tcp_sockinfo *tcp = &info.psi.soi_proto.pri_tcp;
        if (fds[i].proc_fdtype == PROX_FDTYPE_SOCKET &&
            proc_pidfdinfo(pid, fds[i].proc_fd, PROC_PIDFDSOCKETINFO, &info, sizeof info) > 0 &&
            info.psi.soi_kind == SOCKINFO_TCP && tcp->tcpsi_state == TSI_S_LISTEN &&
            ntohs((uint16_t)tcp->tcpsi_ini.insi_lport) == port)
            return true;
    }
    return false;
}

/* Others' sockets cannot be seen, but none of them can overlap the address of one of ours. */
bool port_is_ours(int port)
{
    int pids[MAX_PROCESSES];
    int count = proc_listpids(PROC_UID_ONLY, geteuid(), pids, sizeof pids) / (int)sizeof *pids;
    for (int i = 0; i < count; i++)
        if (listens_on(pids[i], port))
            return true;
    return false;
}
#else
bool port_is_ours(int port)
{
    (void)port;
    return false;
}
#endif

bool daemon_is_running(long long pid)
{
    char text[64];
    snprintf(text, sizeof text, "/proc/%lld/stat", pid);
    FILE *file = fopen(text, "r");
    if (!file)
        return false;
    bool is_running =
        fgets(text, sizeof text, file) && strstr(text, " (atlasd) ") && !strstr(text, ") Z");
    fclose(file);
    return is_running;
}
