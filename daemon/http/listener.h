/* The listening socket, and addresses as text: HOST:PORT, with brackets round an IPv6 host. */
#ifndef HTTP_LISTENER_H
#define HTTP_LISTENER_H
#include "base/error.h"
#include "os/socket.h"

bool address_is_loopback(const struct sockaddr_storage *address);
char *address_url(const struct sockaddr_storage *address);        /* For the caller to free. */
char *address_local_url(const struct sockaddr_storage *listener); /* Likewise; for this machine. */

/* Where other devices can reach a listener, best first: for 0.0.0.0 or [::], the addresses of this
 * machine. There is at least one. The caller frees the array. */
struct sockaddr_storage *addresses_reaching(const struct sockaddr_storage *listener, size_t *count);

/* Binds HOST:PORT, or if that is taken one of so many ports after it, with a warning. Gives the
 * descriptor and the address that it got, or -1. */
int address_listen(const char *text, int spare_ports, struct sockaddr_storage *address,
                   struct error *err);
/* Finds the one of those same addresses on which a process listens. */
bool address_held_by(int pid, const char *text, int spare_ports, struct sockaddr_storage *address);

bool peer_is_this_machine(int connection);

/* Whether a Host header names this machine. A page from elsewhere that has had its own name
 * pointed at 127.0.0.1 (DNS rebinding) sends that name, and so is refused. */
bool host_is_local(const char *host);
int port_of(const char *host); /* 0 if it has none. */

#endif
