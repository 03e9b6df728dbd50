#include "tests/system/client_link.h"

#include <arpa/inet.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <pthread.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#include "tests/support/harness.h"

enum { MAX_CONNECTIONS = 4096, PIECE = 64 << 10, ONE_IN = 5, SLOW_MS = 15 };

static struct connection {
    pthread_t thread;
    int game, daemon;
    uint64_t seed;
    atomic_bool is_silent, is_closed;
} connections[MAX_CONNECTIONS];
static atomic_int connection_count, harm_count;
static _Atomic enum harm current_harm;
static const char *_Atomic target = "";

static int listener, daemon_port;
static uint64_t first_seed;
static pthread_t acceptor;

static struct sockaddr_in loopback(int port)
{
    return (struct sockaddr_in){ .sin_family = AF_INET,
                                 .sin_port = htons(port),
                                 .sin_addr.s_addr = htonl(INADDR_LOOPBACK) };
}

static enum harm choose_harm(struct connection *connection, const char *request)
{
    enum harm harm = current_harm;
    if (!strstr(request, target))
        return HARM_NONE;
    if (harm != HARM_RANDOM)
        return harm;
    if (random_below(&connection->seed, ONE_IN) != 0)
        return HARM_NONE;
    return HARM_CUT + random_below(&connection->seed, HARM_RANDOM - HARM_CUT);
}

/* False once the connection is to end. */
static bool pass_reply(struct connection *connection, const char *request, bool is_start)
{
    static const char refusal[] = "HTTP/1.1 500 -\r\nContent-Length: 0\r\n\r\n";
    char piece[PIECE];
    ssize_t size = read(connection->daemon, piece, sizeof piece);
    if (size <= 0 || connection->is_silent)
        return connection->is_silent;
    enum harm harm = choose_harm(connection, request);
    harm_count += harm != HARM_NONE;
    if (harm == HARM_REFUSE) {
        send(connection->game, refusal, is_start ? strlen(refusal) : 0, MSG_NOSIGNAL);
        return false;
    }
    ssize_t half = harm == HARM_NONE ? size : size / 2;
    send(connection->game, piece, half, MSG_NOSIGNAL);
    if (harm == HARM_SLOW) {
        poll(NULL, 0, SLOW_MS);
        send(connection->game, piece + half, size - half, MSG_NOSIGNAL);
    }
    if (harm == HARM_STALL)
        connection->is_silent = true;
    return harm != HARM_CUT;
}

static void *relay(void *context)
{
    struct connection *connection = context;
    char request[4096] = "";
    bool is_open = true, is_start = false;
    while (is_open) {
        struct pollfd ends[] = { { .fd = connection->game, .events = POLLIN },
                                 { .fd = connection->daemon, .events = POLLIN } };
        poll(ends, connection->is_silent ? 1 : 2, -1);
        if (ends[0].revents) {
            ssize_t size = read(connection->game, request, sizeof request - 1);
            is_open = is_start = size > 0;
            request[is_open ? size : 0] = '\0';
            if (is_open && !connection->is_silent)
                send(connection->daemon, request, size, MSG_NOSIGNAL);
        } else if (ends[1].revents) {
            is_open = pass_reply(connection, request, is_start);
            is_start = false;
        }
    }
    connection->is_closed = true;
    close(connection->game);
    close(connection->daemon);
    return NULL;
}

static void *accept_all(void *unused)
{
    (void)unused;
    for (int fd; connection_count < MAX_CONNECTIONS && (fd = accept(listener, NULL, NULL)) >= 0;) {
        struct connection *connection = &connections[connection_count];
        struct sockaddr_in address = loopback(daemon_port);
        connection->game = fd;
        connection->daemon = socket(AF_INET, SOCK_STREAM, 0);
        connection->seed = first_seed * MAX_CONNECTIONS + connection_count++;
        setsockopt(fd, IPPROTO_TCP, TCP_NODELAY, &(int){ 1 }, sizeof(int));
        ck_assert(connect(connection->daemon, (struct sockaddr *)&address, sizeof address) == 0 &&
                  pthread_create(&connection->thread, NULL, relay, connection) == 0);
    }
    return NULL;
}

const char *link_open(const struct daemon *atlasd, uint64_t seed)
{
    int port;
    daemon_port = atlasd->port;
    first_seed = seed;
    listener = listen_on_loopback(0, &port);
    ck_assert_int_eq(pthread_create(&acceptor, NULL, accept_all, NULL), 0);
    return text_of("http://127.0.0.1:%d", port);
}

void link_close(void)
{
    shutdown(listener, SHUT_RDWR);
    pthread_join(acceptor, NULL);
    close(listener);
    for (int i = 0; i < connection_count; i++)
        pthread_join(connections[i].thread, NULL);
}

void link_harm(enum harm harm, const char *text)
{
    target = text;
    current_harm = harm;
}

int link_harm_count(void)
{
    return harm_count;
}

void link_go_silent(void)
{
    for (int i = 0; i < connection_count; i++)
        connections[i].is_silent = true;
}

bool link_is_stalled(void)
{
    for (int i = 0; i < connection_count; i++)
        if (connections[i].is_silent && !connections[i].is_closed)
            return true;
    return false;
}
