#include "http/listener.h"

#include <arpa/inet.h>
#include <errno.h>
#include <netdb.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/memory.h"

struct host_and_port {
    char host[256];   /* Without brackets. */
    const char *port; /* "" if there is none. */
};

static struct host_and_port split_address(const char *address)
{
    struct host_and_port parts;
    bool has_brackets = address[0] == '[';
    size_t length = strcspn(address + has_brackets, has_brackets ? "]" : ":");
    size_t kept = length < sizeof parts.host ? length : 0;
    memcpy(parts.host, address + has_brackets, kept);
    parts.host[kept] = 0;
    const char *colon = strchr(address + has_brackets + length, ':');
    parts.port = colon ? colon + 1 : "";
    return parts;
}

static bool is_loopback(const char *host)
{
    struct in_addr v4;
    struct in6_addr v6;
    if (inet_pton(AF_INET, host, &v4) == 1)
        return ntohl(v4.s_addr) >> 24 == IN_LOOPBACKNET;
    if (inet_pton(AF_INET6, host, &v6) == 1)
        return memcmp(&v6, &in6addr_loopback, sizeof v6) == 0;
    return strcasecmp(host, "localhost") == 0;
}

bool host_is_local(const char *host)
{
    /* The Android emulator's name for the loopback of the machine that it runs on. */
    struct host_and_port parts = split_address(host);
    return is_loopback(parts.host) || strcmp(parts.host, "10.0.2.2") == 0;
}

static int bind_socket(const struct addrinfo *where)
{
    int fd = socket(where->ai_family, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    const int on = 1;
    if (fd < 0 || (setsockopt(fd, SOL_SOCKET, SO_REUSEADDR, &on, sizeof on) == 0 &&
                   bind(fd, where->ai_addr, where->ai_addrlen) == 0 && listen(fd, SOMAXCONN) == 0))
        return fd;
    int code = errno;
    close(fd);
    errno = code;
    return -1;
}

static char *url_of(int fd)
{
    struct sockaddr_storage bound = { 0 };
    socklen_t size = sizeof bound;
    char host[NI_MAXHOST] = "";
    char port[NI_MAXSERV] = "";
    getsockname(fd, (struct sockaddr *)&bound, &size);
    getnameinfo((struct sockaddr *)&bound, size, host, sizeof host, port, sizeof port,
                NI_NUMERICHOST | NI_NUMERICSERV);
    return xformat(bound.ss_family == AF_INET6 ? "http://[%s]:%s" : "http://%s:%s", host, port);
}

static bool check_address(const char *address, const struct host_and_port *parts, struct error *err)
{
    size_t digits = strspn(parts->port, "0123456789");
    if (!digits || digits > 5 || parts->port[digits] || atoi(parts->port) > UINT16_MAX)
        return error_set(err, 0, "\"%s\" is not HOST:PORT, such as 127.0.0.1:7451", address);
    if (!is_loopback(parts->host))
        return error_set(err, 0,
                         "cannot listen on %s: only loopback addresses, such as 127.0.0.1, "
                         "are allowed",
                         address);
    return true;
}

int listener_open(const char *address, char **url, struct error *err)
{
    struct host_and_port parts = split_address(address);
    if (!check_address(address, &parts, err))
        return -1;

    const char *host = strcasecmp(parts.host, "localhost") == 0 ? "127.0.0.1" : parts.host;
    const struct addrinfo hints = { .ai_flags = AI_NUMERICHOST | AI_NUMERICSERV,
                                    .ai_socktype = SOCK_STREAM };
    struct addrinfo *where;
    int result = getaddrinfo(host, parts.port, &hints, &where);
    if (result != 0) {
        error_set(err, 0, "cannot listen on %s: %s", address, gai_strerror(result));
        return -1;
    }
    int fd = bind_socket(where);
    if (fd < 0)
        error_set(err, errno, "cannot listen on %s", address);
    else
        *url = url_of(fd);
    freeaddrinfo(where);
    return fd;
}
