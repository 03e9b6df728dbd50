/* Non-blocking TCP, by BSD sockets or Winsock. No socket raises a signal or passes to a child
 * process. All calls but the first two need atlasd_sockets_start. */
#ifndef CLIENT_IO_SOCKET_H
#define CLIENT_IO_SOCKET_H
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { NO_SOCKET = -1, MAX_ADDRESSES = 8, MAX_WATCHES = 64, KEEPALIVE_SECONDS = 5 };

struct address {
    bool is_v6;
    uint8_t bytes[16];
    uint32_t zone;
};

struct addresses {
    struct address at[MAX_ADDRESSES];
    int count;
};

bool atlasd_address_parse(const char *text, struct address *address); /* False for a name. */

bool atlasd_sockets_start(void);
void atlasd_sockets_stop(void); /* Once for each start that succeeded. */

/* Blocks. Finds none on failure. */
void atlasd_addresses_find(const char *name, struct addresses *found);

/* Begins to connect; or NO_SOCKET. Once it is ready for writing, ask whether it is connected. */
intptr_t atlasd_socket_connect(const struct address *address, int port);
bool atlasd_socket_is_connected(intptr_t id);
void atlasd_socket_close(intptr_t *id); /* Accepts NO_SOCKET, and leaves that. */

/* Each gives a count of bytes, or one of these. Receiving gives 0 at the end. */
enum { SOCKET_NOT_READY = -1, SOCKET_BROKEN = -2 };
int atlasd_socket_send(intptr_t id, const char *data, size_t size);
int atlasd_socket_receive(intptr_t id, char *data, size_t size);

/* What is sent to the second arrives at the first. Close both, even after a failure. */
bool atlasd_socket_pair(intptr_t pair[2]);

struct watch {
    intptr_t id;
    bool is_for_writing;
    bool is_ready; /* Or broken. */
};

void atlasd_sockets_wait(struct watch *watches, int count, int timeout_ms);

#endif
