/* Who listens on a port, as far as /proc shows it. */
#include <glob.h>
#include <netinet/tcp.h>
#include <pwd.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "os/socket.h"

/* An address as the kernel's tables spell it: each 32 bits in hex, in the machine's byte order. */
struct endpoint {
    char host[4 * 8 + 1];
    unsigned long port;
};

static struct endpoint endpoint_of(const struct sockaddr_storage *address)
{
    const struct sockaddr_in *v4 = (const void *)address;
    const struct sockaddr_in6 *v6 = (const void *)address;
    bool is_v4 = address->ss_family == AF_INET;
    struct endpoint endpoint = { .port = ntohs(is_v4 ? v4->sin_port : v6->sin6_port) };
    for (size_t i = 0; i < (is_v4 ? 1 : 4); i++)
        snprintf(endpoint.host + 8 * i, 8 + 1, "%08X",
                 is_v4 ? v4->sin_addr.s_addr : v6->sin6_addr.s6_addr32[i]);
    return endpoint;
}

static bool is_any_host(const char *host)
{
    return !host[strspn(host, "0")];
}

struct listener {
    unsigned long inode;
    uid_t user;
};

/* The columns are those of proc_net(5). */
static bool find_listener(const char *table, const struct endpoint *wanted, struct listener *found)
{
    enum { HOST = 1, PORT = 2, STATE = 5, USER = 11, INODE = 13, COLUMNS };
    FILE *file = fopen(table, "re");
    if (!file)
        return false;
    bool is_found = false;
    for (char line[512]; !is_found && fgets(line, sizeof line, file);) {
        const char *columns[COLUMNS];
        char *rest;
        for (int i = 0; i < COLUMNS; i++)
            columns[i] = strtok_r(i ? NULL : line, " :", &rest);
        is_found = columns[INODE] && strtoul(columns[STATE], NULL, 16) == TCP_LISTEN &&
                   strtoul(columns[PORT], NULL, 16) == wanted->port &&
                   (strcmp(columns[HOST], wanted->host) == 0 || is_any_host(columns[HOST]) ||
                    is_any_host(wanted->host));
        if (is_found)
            *found = (struct listener){ strtoul(columns[INODE], NULL, 10),
                                        (uid_t)strtoul(columns[USER], NULL, 10) };
    }
    fclose(file);
    return is_found;
}

/* 0 if it is not among the processes whose descriptors we may see. */
static int owner_of_socket(unsigned long inode)
{
    char wanted[32];
    snprintf(wanted, sizeof wanted, "socket:[%lu]", inode);
    int owner = 0;
    glob_t symlinks = { 0 };
    glob("/proc/[0-9]*/fd/*", GLOB_NOSORT, NULL, &symlinks);
    for (size_t i = 0; !owner && i < symlinks.gl_pathc; i++) {
        char target[sizeof wanted] = "";
        if (readlink(symlinks.gl_pathv[i], target, sizeof target - 1) > 0 &&
            strcmp(target, wanted) == 0)
            owner = atoi(symlinks.gl_pathv[i] + strlen("/proc/"));
    }
    globfree(&symlinks);
    return owner;
}

bool socket_find_holder(const struct sockaddr_storage *address, struct socket_holder *holder)
{
    struct endpoint wanted = endpoint_of(address);
    struct listener listener;
    if (!find_listener("/proc/net/tcp", &wanted, &listener) &&
        !find_listener("/proc/net/tcp6", &wanted, &listener))
        return false;
    holder->pid = owner_of_socket(listener.inode);
    const struct passwd *user = getpwuid(listener.user);
    if (user)
        snprintf(holder->user, sizeof holder->user, "%s", user->pw_name);
    else
        snprintf(holder->user, sizeof holder->user, "%u", listener.user);
    return true;
}
