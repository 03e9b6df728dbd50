/* Who is at the other end of a connection from this machine. */
#ifndef HTTP_PEER_H
#define HTTP_PEER_H
#include <stdbool.h>

/* Whether that is neither this process's user nor root. False where the system cannot say, as for
 * a connection that is forwarded from outside a container or a virtual machine. */
bool peer_is_other_user(int connection);

#endif
