#include "os/socket.h"

#include <stdlib.h>

#include <iphlpapi.h>

static bool set_option(int socket, int level, int name, DWORD value)
{
    return setsockopt(socket, level, name, (const char *)&value, sizeof value) == 0;
}

static int errno_of(int code)
{
    static const int pairs[][2] = {
        { WSAEACCES, EACCES },
        { WSAEADDRINUSE, EADDRINUSE },
        { WSAEADDRNOTAVAIL, EADDRNOTAVAIL },
        { WSAEAFNOSUPPORT, EAFNOSUPPORT },
        { WSAEINVAL, EINVAL },
        { WSAEMFILE, EMFILE },
        { WSAENOBUFS, ENOBUFS },
    };
    for (size_t i = 0; i < ARRAYSIZE(pairs); i++)
        if (pairs[i][0] == code)
            return pairs[i][1];
    return EIO;
}

/* Windows would let 127.0.0.1 be bound under another program's 0.0.0.0, or the reverse, and one of
 * the two would quietly lose its callers. */
static bool is_taken(const struct sockaddr_storage *address)
{
    return socket_find_holder(address, &(struct socket_holder){ 0 });
}

int socket_listen(struct sockaddr_storage *address)
{
    if (is_taken(address)) {
        errno = EADDRINUSE;
        return -1;
    }
    int fd = (int)WSASocketW(address->ss_family, SOCK_STREAM, IPPROTO_TCP, NULL, 0,
                             WSA_FLAG_OVERLAPPED | WSA_FLAG_NO_HANDLE_INHERIT);
    socklen_t size = address_size(address);
    if (fd >= 0 && ioctlsocket(fd, (long)FIONBIO, &(u_long){ true }) == 0 &&
        set_option(fd, SOL_SOCKET, SO_EXCLUSIVEADDRUSE, true) &&
        (address->ss_family == AF_INET || set_option(fd, IPPROTO_IPV6, IPV6_V6ONLY, false)) &&
        bind(fd, (struct sockaddr *)address, size) == 0 && listen(fd, SOMAXCONN) == 0 &&
        getsockname(fd, (struct sockaddr *)address, &size) == 0) {
        socket_send_at_once(fd); /* Wine names a socket's owner only after such a call. */
        return fd;
    }
    int code = errno_of(WSAGetLastError());
    socket_close(fd);
    errno = code;
    return -1;
}

void socket_close(int socket)
{
    if (socket >= 0)
        closesocket(socket);
}

void socket_send_at_once(int socket)
{
    set_option(socket, IPPROTO_TCP, TCP_NODELAY, true);
}

void socket_shut(int socket)
{
    shutdown(socket, SD_BOTH);
}

/* With POLLHUP and POLLERR, which need not be asked for, and which unread bytes do not hide. */
bool socket_has_hung_up(int socket)
{
    WSAPOLLFD source = { .fd = socket, .events = POLLRDNORM };
    return WSAPoll(&source, 1, 0) > 0 && source.revents & (POLLHUP | POLLERR | POLLNVAL);
}

/* For the caller to free. NULL if there are none. */
static IP_ADAPTER_ADDRESSES *list_adapters(int family)
{
    const ULONG flags = GAA_FLAG_SKIP_ANYCAST | GAA_FLAG_SKIP_MULTICAST | GAA_FLAG_SKIP_DNS_SERVER |
                        GAA_FLAG_INCLUDE_GATEWAYS;
    for (ULONG size = 16 << 10;;) {
        IP_ADAPTER_ADDRESSES *adapters = malloc(size);
        ULONG result = adapters ? GetAdaptersAddresses(family, flags, NULL, adapters, &size)
                                : ERROR_NOT_ENOUGH_MEMORY;
        if (result == NO_ERROR)
            return adapters;
        free(adapters);
        if (result != ERROR_BUFFER_OVERFLOW)
            return NULL;
    }
}

/* Those with a gateway come first: the rest mostly lead to virtual machines, and not to a phone. */
void interfaces_visit(int family, void (*visit)(void *context, struct sockaddr_storage address),
                      void *context)
{
    IP_ADAPTER_ADDRESSES *adapters = list_adapters(family);
    for (int has_gateway = true; has_gateway >= 0; has_gateway--) {
        for (const IP_ADAPTER_ADDRESSES *adapter = adapters; adapter; adapter = adapter->Next) {
            if (adapter->OperStatus != IfOperStatusUp ||
                adapter->IfType == IF_TYPE_SOFTWARE_LOOPBACK ||
                (adapter->FirstGatewayAddress != NULL) != has_gateway)
                continue;
            for (const IP_ADAPTER_UNICAST_ADDRESS *each = adapter->FirstUnicastAddress; each;
                 each = each->Next) {
                struct sockaddr_storage address = { 0 };
                memcpy(&address, each->Address.lpSockaddr, each->Address.iSockaddrLength);
                visit(context, address);
            }
        }
    }
    free(adapters);
}
