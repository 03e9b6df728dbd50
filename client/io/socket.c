#include "client/io/socket.h"

#ifndef ATLASD_NO_NETWORK
#include <assert.h>
#include <limits.h>
#include <string.h>

#ifdef _WIN32
#include "client/io/win32.h"

#include <winsock2.h>
#include <ws2tcpip.h>

#include <mstcpip.h>
#ifdef _MSC_VER
#pragma comment(lib, "ws2_32")
#endif

typedef SOCKET system_socket;
enum { SEND_FLAGS = 0 };

bool atlasd_sockets_start(void)
{
    WSADATA about;
    return WSAStartup(MAKEWORD(2, 2), &about) == 0;
}

void atlasd_sockets_stop(void)
{
    WSACleanup();
}

static void close_socket(intptr_t id)
{
    closesocket((SOCKET)id);
}

static bool would_block(void)
{
    return WSAGetLastError() == WSAEWOULDBLOCK;
}

static intptr_t open_socket(int family, int type)
{
    intptr_t id = (intptr_t)WSASocketW(family, type, 0, NULL, 0,
                                       WSA_FLAG_OVERLAPPED | WSA_FLAG_NO_HANDLE_INHERIT);
    u_long on = 1;
    if (id != NO_SOCKET && ioctlsocket((SOCKET)id, (long)FIONBIO, &on) != 0)
        atlasd_socket_close(&id);
    return id;
}

static void keep_alive(intptr_t id)
{
    struct tcp_keepalive times = { 1, KEEPALIVE_SECONDS * 1000, KEEPALIVE_SECONDS * 1000 };
    DWORD size;
    WSAIoctl((SOCKET)id, SIO_KEEPALIVE_VALS, &times, sizeof times, NULL, 0, &size, NULL, NULL);
}

/* Winsock has no socketpair. Datagram sockets that are connected to each other hear nobody else. */
bool atlasd_socket_pair(intptr_t pair[2])
{
    struct sockaddr_in ends[2];
    bool ok = true;
    for (int i = 0; i < 2; i++) {
        int size = sizeof ends[i];
        ends[i] = (struct sockaddr_in){ .sin_family = AF_INET,
                                        .sin_addr.s_addr = htonl(INADDR_LOOPBACK) };
        pair[i] = open_socket(AF_INET, SOCK_DGRAM);
        ok = ok && bind((SOCKET)pair[i], (struct sockaddr *)&ends[i], size) == 0 &&
             getsockname((SOCKET)pair[i], (struct sockaddr *)&ends[i], &size) == 0;
    }
    for (int i = 0; ok && i < 2; i++)
        ok = connect((SOCKET)pair[i], (struct sockaddr *)&ends[1 - i], sizeof ends[0]) == 0;
    return ok;
}

/* Not WSAPoll, which before Windows 10 version 2004 never tells of a refused connection. */
void atlasd_sockets_wait(struct watch *watches, int count, int timeout_ms)
{
    assert(count <= FD_SETSIZE);
    fd_set reading = { 0 }, writing = { 0 };
    for (int i = 0; i < count; i++) {
        fd_set *set = watches[i].is_for_writing ? &writing : &reading;
        set->fd_array[set->fd_count++] = (SOCKET)watches[i].id;
    }
    fd_set failed = writing;
    struct timeval limit = { timeout_ms / 1000, timeout_ms % 1000 * 1000 };
    bool any = select(0, &reading, &writing, &failed, timeout_ms < 0 ? NULL : &limit) > 0;
    for (int i = 0; i < count; i++) {
        SOCKET id = (SOCKET)watches[i].id;
        watches[i].is_ready =
            any && (FD_ISSET(id, &reading) || FD_ISSET(id, &writing) || FD_ISSET(id, &failed));
    }
}
#else
#include <arpa/inet.h>
#include <errno.h>
#include <fcntl.h>
#include <netdb.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

typedef int system_socket;
#ifdef SO_NOSIGPIPE
enum { SEND_FLAGS = 0 };
#else
enum { SEND_FLAGS = MSG_NOSIGNAL };
#endif
#ifdef SOCK_CLOEXEC
enum { TYPE_FLAGS = SOCK_CLOEXEC };
#else
enum { TYPE_FLAGS = 0 };
#endif

bool atlasd_sockets_start(void)
{
    return true;
}

void atlasd_sockets_stop(void)
{
}

static void close_socket(intptr_t id)
{
    close((int)id);
}

static bool would_block(void)
{
    return errno == EAGAIN || errno == EINPROGRESS || errno == EINTR;
}

static intptr_t prepare_socket(intptr_t id)
{
    bool ok = id != NO_SOCKET && fcntl((int)id, F_SETFL, O_NONBLOCK) == 0 &&
              (TYPE_FLAGS != 0 || fcntl((int)id, F_SETFD, FD_CLOEXEC) == 0);
#ifdef SO_NOSIGPIPE
    ok = ok && setsockopt((int)id, SOL_SOCKET, SO_NOSIGPIPE, &(int){ 1 }, sizeof(int)) == 0;
#endif
    if (!ok)
        atlasd_socket_close(&id);
    return id;
}

static intptr_t open_socket(int family, int type)
{
    return prepare_socket(socket(family, type | TYPE_FLAGS, 0));
}

static void keep_alive(intptr_t id)
{
    int on = 1, seconds = KEEPALIVE_SECONDS;
    setsockopt((int)id, SOL_SOCKET, SO_KEEPALIVE, &on, sizeof on);
#ifdef TCP_KEEPIDLE
    setsockopt((int)id, IPPROTO_TCP, TCP_KEEPIDLE, &seconds, sizeof seconds);
#elif defined TCP_KEEPALIVE
    setsockopt((int)id, IPPROTO_TCP, TCP_KEEPALIVE, &seconds, sizeof seconds);
#endif
#ifdef TCP_KEEPINTVL
    setsockopt((int)id, IPPROTO_TCP, TCP_KEEPINTVL, &seconds, sizeof seconds);
#endif
    (void)seconds;
}

bool atlasd_socket_pair(intptr_t pair[2])
{
    int ends[2];
    bool is_made = socketpair(AF_UNIX, SOCK_STREAM | TYPE_FLAGS, 0, ends) == 0;
    for (int i = 0; i < 2; i++)
        pair[i] = is_made ? prepare_socket(ends[i]) : NO_SOCKET;
    return pair[0] != NO_SOCKET && pair[1] != NO_SOCKET;
}

void atlasd_sockets_wait(struct watch *watches, int count, int timeout_ms)
{
    assert(count <= MAX_WATCHES);
    struct pollfd polled[MAX_WATCHES];
    for (int i = 0; i < count; i++)
        polled[i] = (struct pollfd){ .fd = (int)watches[i].id,
                                     .events = watches[i].is_for_writing ? POLLOUT : POLLIN };
    bool any = poll(polled, (nfds_t)count, timeout_ms) > 0;
    for (int i = 0; i < count; i++)
        watches[i].is_ready = any && polled[i].revents;
}
#endif

union socket_address {
    struct sockaddr any;
    struct sockaddr_in v4;
    struct sockaddr_in6 v6;
};

bool atlasd_address_parse(const char *text, struct address *address)
{
    *address = (struct address){ .is_v6 = strchr(text, ':') != NULL };
    return inet_pton(address->is_v6 ? AF_INET6 : AF_INET, text, address->bytes) == 1;
}

void atlasd_addresses_find(const char *name, struct addresses *found)
{
    struct addrinfo wanted = { .ai_socktype = SOCK_STREAM }, *list;
    found->count = 0;
    if (getaddrinfo(name, NULL, &wanted, &list) != 0)
        return;
    int of_family[2] = { 0 }; /* Each has half of the room, since the other may not work here. */
    for (const struct addrinfo *item = list; item; item = item->ai_next) {
        union socket_address given = { .v6 = { 0 } };
        bool is_v6 = item->ai_family == AF_INET6;
        if (item->ai_addrlen > sizeof given || of_family[is_v6]++ >= MAX_ADDRESSES / 2)
            continue;
        memcpy(&given, item->ai_addr, item->ai_addrlen);
        struct address *address = &found->at[found->count++];
        *address = (struct address){ .is_v6 = is_v6, .zone = is_v6 ? given.v6.sin6_scope_id : 0 };
        if (is_v6)
            memcpy(address->bytes, &given.v6.sin6_addr, sizeof given.v6.sin6_addr);
        else
            memcpy(address->bytes, &given.v4.sin_addr, sizeof given.v4.sin_addr);
    }
    freeaddrinfo(list);
}

intptr_t atlasd_socket_connect(const struct address *address, int port)
{
    union socket_address to;
    if (address->is_v6) {
        to.v6 = (struct sockaddr_in6){ .sin6_family = AF_INET6,
                                       .sin6_port = htons((uint16_t)port),
                                       .sin6_scope_id = address->zone };
        memcpy(&to.v6.sin6_addr, address->bytes, sizeof to.v6.sin6_addr);
    } else {
        to.v4 = (struct sockaddr_in){ .sin_family = AF_INET, .sin_port = htons((uint16_t)port) };
        memcpy(&to.v4.sin_addr, address->bytes, sizeof to.v4.sin_addr);
    }
    intptr_t id = open_socket(to.any.sa_family, SOCK_STREAM);
    if (id == NO_SOCKET)
        return id;
    int on = 1;
    setsockopt((system_socket)id, IPPROTO_TCP, TCP_NODELAY, (const char *)&on, sizeof on);
    keep_alive(id); /* For requests with endless patience, which a first build may keep waiting. */
    socklen_t size = address->is_v6 ? sizeof to.v6 : sizeof to.v4;
    if (connect((system_socket)id, &to.any, size) != 0 && !would_block())
        atlasd_socket_close(&id);
    return id;
}

bool atlasd_socket_is_connected(intptr_t id)
{
    int code = 0;
    socklen_t size = sizeof code;
    return getsockopt((system_socket)id, SOL_SOCKET, SO_ERROR, (char *)&code, &size) == 0 &&
           code == 0;
}

void atlasd_socket_close(intptr_t *id)
{
    if (*id != NO_SOCKET)
        close_socket(*id);
    *id = NO_SOCKET;
}

static int at_most_int(size_t size)
{
    return size < INT_MAX ? (int)size : INT_MAX;
}

static int count_or_failure(int result)
{
    return result >= 0 ? result : would_block() ? SOCKET_NOT_READY : SOCKET_BROKEN;
}

int atlasd_socket_send(intptr_t id, const char *data, size_t size)
{
    return count_or_failure((int)send((system_socket)id, data, at_most_int(size), SEND_FLAGS));
}

int atlasd_socket_receive(intptr_t id, char *data, size_t size)
{
    return count_or_failure((int)recv((system_socket)id, data, at_most_int(size), 0));
}
#endif
