#include "os/socket.h"

#include <errno.h>

#include "os/unix/unix.h"

/* Bytes that have not been read hide the end behind them. */
bool socket_has_hung_up(int socket)
{
    if (poll(&(struct pollfd){ .fd = socket, .events = POLLIN }, 1, 0) <= 0)
        return false;
    char byte;
    ssize_t size = recv(socket, &byte, 1, MSG_PEEK);
    return size == 0 || (size < 0 && errno != EAGAIN && errno != EINTR);
}

bool socket_peer_is_other_user(int connection)
{
    (void)connection;
    return false;
}

bool socket_find_holder(const struct sockaddr_storage *address, struct socket_holder *holder)
{
    (void)address;
    (void)holder;
    return false;
}

bool backend_tune_listener(int socket)
{
    (void)socket;
    return true;
}
