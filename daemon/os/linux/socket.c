#include "os/socket.h"

#include <errno.h>
#include <linux/inet_diag.h>
#include <linux/netlink.h>
#include <linux/sock_diag.h>
#include <netinet/tcp.h>
#include <string.h>
#include <unistd.h>

#include "os/unix/unix.h"

enum { LOOPBACK_INTERFACE = 1 }; /* In every network namespace. */

union address {
    struct sockaddr any;
    struct sockaddr_in v4;
    struct sockaddr_in6 v6;
};

static void copy_end(const union address *address, __be32 host[4], __be16 *port)
{
    if (address->any.sa_family == AF_INET) {
        host[0] = address->v4.sin_addr.s_addr;
        *port = address->v4.sin_port;
    } else {
        memcpy(host, &address->v6.sin6_addr, sizeof address->v6.sin6_addr);
        *port = address->v6.sin6_port;
    }
}

/* TCP has no SO_PEERCRED, but sock_diag(7) finds the peer's own socket by its two ends. That is one
 * look-up in the kernel's table, where /proc/net/tcp would list all of it. */
bool socket_peer_is_other_user(int connection)
{
    union address ours = { 0 }, theirs = { 0 };
    if (getsockname(connection, &ours.any, &(socklen_t){ sizeof ours }) < 0 ||
        getpeername(connection, &theirs.any, &(socklen_t){ sizeof theirs }) < 0)
        return true;
    struct {
        struct nlmsghdr header;
        struct inet_diag_req_v2 body;
    } question = {
        { .nlmsg_len = sizeof question,
          .nlmsg_type = SOCK_DIAG_BY_FAMILY,
          .nlmsg_flags = NLM_F_REQUEST },
        { .sdiag_family = ours.any.sa_family,
          .sdiag_protocol = IPPROTO_TCP,
          .idiag_states = ~0U,
          /* Without the interface, a socket that is bound to it would not be found. */
          .id = { .idiag_if = LOOPBACK_INTERFACE,
                  .idiag_cookie = { INET_DIAG_NOCOOKIE, INET_DIAG_NOCOOKIE } } },
    };
    copy_end(&theirs, question.body.id.idiag_src, &question.body.id.idiag_sport);
    copy_end(&ours, question.body.id.idiag_dst, &question.body.id.idiag_dport);

    int kernel = socket(AF_NETLINK, SOCK_DGRAM | SOCK_CLOEXEC | SOCK_NONBLOCK, NETLINK_SOCK_DIAG);
    if (kernel < 0) /* A lack of descriptors must let nobody in. */
        return errno == EMFILE || errno == ENFILE || errno == ENOMEM || errno == ENOBUFS;
    struct {
        struct nlmsghdr header;
        struct inet_diag_msg body;
    } answer;
    /* The kernel has answered by the time that send returns. */
    bool is_known = send(kernel, &question, sizeof question, 0) == sizeof question &&
                    recv(kernel, &answer, sizeof answer, 0) == sizeof answer &&
                    answer.header.nlmsg_type == SOCK_DIAG_BY_FAMILY;
    close(kernel);
    if (!is_known)
        return false;
    /* A socket that has been closed has no inode, and passes for root's. */
    uid_t user = answer.body.idiag_uid;
    return user != geteuid() && (user != 0 || !answer.body.idiag_inode);
}

bool socket_has_hung_up(int socket)
{
    return poll(&(struct pollfd){ .fd = socket, .events = POLLRDHUP }, 1, 0) > 0;
}

/* Connections inherit it: one whose peer takes nothing of what was sent for this long fails. */
bool backend_tune_listener(int socket)
{
    const unsigned stall_ms = 60 * 1000;
    return setsockopt(socket, IPPROTO_TCP, TCP_USER_TIMEOUT, &stall_ms, sizeof stall_ms) == 0;
}
