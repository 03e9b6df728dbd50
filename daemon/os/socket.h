/* TCP sockets. It brings in the system's types for addresses, and getaddrinfo and its like. */
#ifndef OS_SOCKET_H
#define OS_SOCKET_H
#include <stdbool.h>

/* SOCKET_TAKES_FILES: whether a descriptor of os/fs.h is one that libmicrohttpd can send from. */
#ifdef _WIN32
#include "os/windows/windows.h"

#include <winsock2.h>
#include <ws2tcpip.h>
#undef SEVERITY_ERROR /* Ours is in project/problem.h. */
#define IN_LOOPBACKNET 127
enum { SOCKET_TAKES_FILES = false };
#else
#include <arpa/inet.h>
#include <netdb.h>
#include <netinet/in.h>
#include <sys/socket.h>
enum { SOCKET_TAKES_FILES = true };
#endif

#define ADDRESS_V4(address) ((struct sockaddr_in *)(address))
#define ADDRESS_V6(address) ((struct sockaddr_in6 *)(address))

/* Room for a numeric host with its interface, and for a port. */
enum { HOST_TEXT_SIZE = 64, PORT_TEXT_SIZE = 8 };

static inline socklen_t address_size(const struct sockaddr_storage *address)
{
    return address->ss_family == AF_INET ? sizeof(struct sockaddr_in) : sizeof(struct sockaddr_in6);
}

/* Gives a socket that does not block, and fills in the port; or -1, and sets errno. */
int socket_listen(struct sockaddr_storage *address);
void socket_close(int socket);

void socket_send_at_once(int socket); /* Small writes are not held back to be joined. */
void socket_shut(int socket);         /* Ends the connection, and leaves the descriptor open. */
bool socket_has_hung_up(int socket);  /* Whether the peer has closed its end. It does not wait. */

/* For a connection over loopback: whether its other end is known to be neither this user's nor
 * root's. False where the system will not say. */
bool socket_peer_is_other_user(int connection);

/* Who listens where a socket could not be bound. False if that cannot be seen. */
struct socket_holder {
    int pid; /* 0 if only the user can be seen. */
    char user[64];
};
bool socket_find_holder(const struct sockaddr_storage *address, struct socket_holder *holder);

/* Each address of that family on an interface that is running, other than loopback. */
void interfaces_visit(int family, void (*visit)(void *context, struct sockaddr_storage address),
                      void *context);

#endif
