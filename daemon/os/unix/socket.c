#include "os/socket.h"

#include <netinet/tcp.h>

#include "os/fs.h"
#include "os/unix/unix.h"

static bool set_option(int socket, int level, int name, int value)
{
    return setsockopt(socket, level, name, &value, sizeof value) == 0;
}

int socket_listen(struct sockaddr_storage *address)
{
    int fd = socket(address->ss_family, SOCK_STREAM, 0);
    if (fd < 0)
        return -1;
    unix_set_flags(fd);
    socklen_t size = address_size(address);
    if (set_option(fd, SOL_SOCKET, SO_REUSEADDR, true) && backend_tune_listener(fd) &&
        (address->ss_family == AF_INET || set_option(fd, IPPROTO_IPV6, IPV6_V6ONLY, false)) &&
        bind(fd, (struct sockaddr *)address, size) == 0 && listen(fd, SOMAXCONN) == 0 &&
        getsockname(fd, (struct sockaddr *)address, &size) == 0)
        return fd;
    socket_close(fd);
    return -1;
}

void socket_close(int socket)
{
    fs_close(socket);
}

void socket_send_at_once(int socket)
{
    set_option(socket, IPPROTO_TCP, TCP_NODELAY, true);
}

void socket_shut(int socket)
{
    shutdown(socket, SHUT_RDWR);
}
