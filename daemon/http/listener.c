#include "http/listener.h"

#include <errno.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "base/log.h"
#include "base/memory.h"
#include "base/process.h"

struct host_and_port {
    char host[256];   /* Without brackets. Empty if the text is malformed. */
    const char *port; /* Digits; "" if there is none. */
};

static void split_address(const char *text, struct host_and_port *parts)
{
    bool has_brackets = text[0] == '[';
    const char *host = text + has_brackets;
    size_t length = strcspn(host, has_brackets ? "]" : ":");
    bool is_closed = has_brackets && host[length];
    const char *rest = host + length + is_closed;
    const char *port = rest + (*rest == ':');
    size_t digits = strspn(port, "0123456789");
    bool is_sound = length < sizeof parts->host && is_closed == has_brackets &&
                    (!*rest || *rest == ':') && digits <= 5 && !port[digits];
    length = is_sound ? length : 0;
    memcpy(parts->host, host, length);
    parts->host[length] = 0;
    parts->port = is_sound ? port : "";
}

int port_of(const char *host)
{
    struct host_and_port parts;
    split_address(host, &parts);
    return atoi(parts.port);
}

bool address_is_loopback(const struct sockaddr_storage *address)
{
    return address->ss_family == AF_INET
               ? ntohl(ADDRESS_V4(address)->sin_addr.s_addr) >> 24 == IN_LOOPBACKNET
               : memcmp(&ADDRESS_V6(address)->sin6_addr, &in6addr_loopback,
                        sizeof in6addr_loopback) == 0;
}

static bool is_wildcard(const struct sockaddr_storage *address)
{
    return address->ss_family == AF_INET
               ? ADDRESS_V4(address)->sin_addr.s_addr == INADDR_ANY
               : memcmp(&ADDRESS_V6(address)->sin6_addr, &in6addr_any, sizeof in6addr_any) == 0;
}

bool host_is_local(const char *host)
{
    struct host_and_port parts;
    split_address(host, &parts);
    struct sockaddr_storage address = { .ss_family = host[0] == '[' ? AF_INET6 : AF_INET };
    void *number =
        host[0] == '[' ? (void *)&ADDRESS_V6(&address)->sin6_addr : &ADDRESS_V4(&address)->sin_addr;
    if (inet_pton(address.ss_family, parts.host, number) != 1)
        return strcasecmp(parts.host, "localhost") == 0;
    /* The Android emulator's name for the loopback of the machine that it runs on. */
    return address_is_loopback(&address) || strcmp(parts.host, "10.0.2.2") == 0;
}

/* HOST may be a name, which stands for its first IPv4 address if it has one. */
static bool address_resolve(const char *text, struct sockaddr_storage *address, struct error *err)
{
    struct host_and_port parts;
    split_address(text, &parts);
    if (!parts.host[0] || !parts.port[0] || atoi(parts.port) > UINT16_MAX)
        return error_set(err, 0,
                         "\"%s\" is not HOST:PORT, such as 127.0.0.1:7451, 0.0.0.0:7451 or "
                         "[::]:7451",
                         text);
    const struct addrinfo hints = { .ai_flags = AI_NUMERICSERV, .ai_socktype = SOCK_STREAM };
    struct addrinfo *found;
    int result = getaddrinfo(parts.host, parts.port, &hints, &found);
    if (result != 0)
        return error_set(err, 0, "cannot listen on %s: %s", text, gai_strerror(result));
    const struct addrinfo *best = found;
    while (best && best->ai_family != AF_INET)
        best = best->ai_next;
    best = best ? best : found;
    *address = (struct sockaddr_storage){ 0 };
    memcpy(address, best->ai_addr, best->ai_addrlen);
    freeaddrinfo(found);
    return true;
}

char *address_url(const struct sockaddr_storage *address)
{
    char host[HOST_TEXT_SIZE] = "";
    char port[PORT_TEXT_SIZE] = "";
    getnameinfo((const struct sockaddr *)address, address_size(address), host, sizeof host, port,
                sizeof port, NI_NUMERICHOST | NI_NUMERICSERV);
    return xformat(address->ss_family == AF_INET6 ? "http://[%s]:%s" : "http://%s:%s", host, port);
}

static uint16_t *port_in(struct sockaddr_storage *address)
{
    return address->ss_family == AF_INET ? &ADDRESS_V4(address)->sin_port
                                         : &ADDRESS_V6(address)->sin6_port;
}

/* Where this machine reaches a listener. */
static struct sockaddr_storage local_address(struct sockaddr_storage listener)
{
    uint16_t port = *port_in(&listener);
    if (is_wildcard(&listener))
        *ADDRESS_V4(&listener) = (struct sockaddr_in){ .sin_family = AF_INET,
                                                       .sin_port = port,
                                                       .sin_addr.s_addr = htonl(INADDR_LOOPBACK) };
    return listener;
}

char *address_local_url(const struct sockaddr_storage *listener)
{
    struct sockaddr_storage address = local_address(*listener);
    return address_url(&address);
}

struct reaching {
    struct sockaddr_storage *addresses;
    size_t count;
    uint16_t port;
};

static void add_if_reachable(void *context, struct sockaddr_storage address)
{
    struct reaching *found = context;
    bool is_v6 = address.ss_family == AF_INET6;
    /* Such an address needs the name of an interface of the device, which we cannot know. */
    if (is_v6 && IN6_IS_ADDR_LINKLOCAL(&ADDRESS_V6(&address)->sin6_addr))
        return;
    *port_in(&address) = found->port;
    ARRAY_PUSH(found->addresses, found->count, address);
}

struct sockaddr_storage *addresses_reaching(const struct sockaddr_storage *listener, size_t *count)
{
    struct reaching found = { 0 };
    struct sockaddr_storage last_resort = local_address(*listener);
    if (is_wildcard(listener)) {
        bool is_v6 = listener->ss_family == AF_INET6;
        found.port = *port_in(&last_resort);
        interfaces_visit(AF_INET, add_if_reachable, &found);
        if (is_v6)
            interfaces_visit(AF_INET6, add_if_reachable, &found);
    }
    if (!found.count)
        ARRAY_PUSH(found.addresses, found.count, last_resort);
    *count = found.count;
    return found.addresses;
}

/* For the caller to free. NULL if nothing can be seen. */
static char *describe_holder(const struct sockaddr_storage *address)
{
    struct socket_holder holder;
    if (!socket_find_holder(address, &holder))
        return NULL;
    return holder.pid ? process_describe(holder.pid)
                      : xformat("a process of the user %s", holder.user);
}

static bool go_to_next_port(struct sockaddr_storage *address)
{
    uint16_t port = ntohs(*port_in(address));
    if (!port || port == UINT16_MAX)
        return false;
    *port_in(address) = htons(port + 1);
    return true;
}

/* Windows keeps ranges of ports for itself, and denies them. */
static int listen_at_spare_port(struct sockaddr_storage *address, int spare_ports, int code)
{
    int fd = -1;
    while (fd < 0 && (code == EADDRINUSE || code == EACCES) && spare_ports-- > 0 &&
           go_to_next_port(address)) {
        fd = socket_listen(address);
        code = errno;
    }
    return fd;
}

int address_listen(const char *text, int spare_ports, struct sockaddr_storage *address,
                   struct error *err)
{
    if (!address_resolve(text, address, err))
        return -1;
    int fd = socket_listen(address);
    if (fd >= 0)
        return fd;
    int code = errno;
    char *holder = code == EADDRINUSE ? describe_holder(address) : NULL;
    if ((fd = listen_at_spare_port(address, spare_ports, code)) >= 0)
        log_warning("%s is in use by %s, so games must be given port %d; or stop that, and start "
                    "this again",
                    text, holder ? holder : "another program", ntohs(*port_in(address)));
    else if (holder)
        error_set(err, 0, "cannot listen on %s: it is in use by %s; stop that, or pass --listen",
                  text, holder);
    else
        error_set(err, code, "cannot listen on %s", text);
    err->code = code;
    free(holder);
    return fd;
}

bool address_held_by(int pid, const char *text, int spare_ports, struct sockaddr_storage *address)
{
    struct error err;
    struct socket_holder holder;
    for (bool has_port = address_resolve(text, address, &err); has_port && spare_ports-- >= 0;
         has_port = go_to_next_port(address))
        if (socket_find_holder(address, &holder) && holder.pid == pid)
            return true;
    return false;
}

/* A connection to one of this machine's own addresses comes from that address. */
bool peer_is_this_machine(int connection)
{
    struct sockaddr_storage ours = { 0 }, theirs = { 0 };
    if (getsockname(connection, (struct sockaddr *)&ours, &(socklen_t){ sizeof ours }) != 0 ||
        getpeername(connection, (struct sockaddr *)&theirs, &(socklen_t){ sizeof theirs }) != 0)
        return false;
    *port_in(&ours) = *port_in(&theirs) = 0;
    return address_is_loopback(&theirs) || memcmp(&ours, &theirs, address_size(&ours)) == 0;
}
