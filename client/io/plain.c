/* The carrier for HTTP without TLS, over sockets. Each transfer has a connection of its own, which
 * stays open for the next: an artist may think for an hour, and a patch should still find one. */
#include "client/io/carrier.h"

#ifndef ATLASD_NO_NETWORK
#include <stdlib.h>

#include "client/io/clock.h"
#include "client/io/dial.h"
#include "client/io/http_parser.h"
#include "client/io/proxy.h"
#include "client/io/request_head.h"
#include "client/io/thread.h"

enum { READS_PER_TURN = 4 }; /* So that a large page does not keep a patch waiting. */

_Static_assert(1 + CONNECTIONS * MAX_ADDRESSES <= MAX_WATCHES, "every socket can be watched");

enum connection_state {
    CONNECTION_IDLE,
    CONNECTION_DIALLING,
    CONNECTION_SENDING,
    CONNECTION_RECEIVING
};

struct connection {
    struct transfer *transfer;
    enum connection_state state;
    intptr_t socket;
    bool is_reused; /* So the server may have closed it just as the request went out. */
    struct dial dial;
    struct text head;
    size_t sent;
    struct reply_parser parser;
};

struct plain {
    struct carrier carrier;
    const struct url *url;
    struct url proxy; /* All zero for none. */
    struct host host;
    intptr_t waker[2];
    struct lock waking;
    struct connection connections[CONNECTIONS];
    char received[RECEIVE_BYTES];
};

static void hang_up(struct connection *connection)
{
    atlasd_dial_stop(&connection->dial);
    atlasd_socket_close(&connection->socket);
    connection->state = CONNECTION_IDLE;
}

static void end_transfer(struct connection *connection, const char *failure)
{
    struct transfer *transfer = connection->transfer;
    transfer->has_ended = true;
    transfer->failure = failure;
    if (!failure)
        transfer->status = connection->parser.status;
    connection->state = CONNECTION_IDLE;
    if (failure || connection->parser.is_last)
        hang_up(connection);
}

static void advance_dial(struct plain *plain, struct connection *connection,
                         const struct watch *watches, int count)
{
    connection->socket = atlasd_dial_advance(&connection->dial, &plain->host, watches, count);
    if (connection->socket != NO_SOCKET) {
        connection->state = CONNECTION_SENDING;
    } else if (connection->dial.failure) {
        connection->transfer->is_unconnected = connection->dial.is_refused;
        end_transfer(connection, connection->dial.failure);
    }
}

static void dial_anew(struct plain *plain, struct connection *connection)
{
    hang_up(connection);
    connection->state = CONNECTION_DIALLING;
    connection->is_reused = false;
    connection->sent = 0;
    atlasd_dial_start(&connection->dial);
    advance_dial(plain, connection, NULL, 0);
}

/* Asking twice does no harm, even with the daemon's posts. */
static void lose_connection(struct plain *plain, struct connection *connection, bool is_broken)
{
    if (connection->is_reused && !connection->transfer->is_answering)
        dial_anew(plain, connection);
    else
        end_transfer(connection, is_broken ? "the connection broke"
                                           : atlasd_reply_parser_end(&connection->parser));
}

static void send_head(struct plain *plain, struct connection *connection)
{
    const struct text *head = &connection->head;
    int count = atlasd_socket_send(connection->socket, head->data + connection->sent,
                                   head->size - connection->sent);
    if (count == SOCKET_BROKEN)
        lose_connection(plain, connection, true);
    else if (count > 0 && (connection->sent += (size_t)count) == head->size)
        connection->state = CONNECTION_RECEIVING;
}

/* True if more may be waiting. */
static bool receive_reply(struct plain *plain, struct connection *connection)
{
    int count = atlasd_socket_receive(connection->socket, plain->received, RECEIVE_BYTES);
    if (count <= 0) {
        if (count != SOCKET_NOT_READY)
            lose_connection(plain, connection, count == SOCKET_BROKEN);
        return false;
    }
    atlasd_transfer_hear(connection->transfer);
    const char *wrong =
        atlasd_reply_parser_feed(&connection->parser, plain->received, (size_t)count,
                                 atlasd_transfer_take, connection->transfer);
    if (wrong || connection->parser.part == PART_NONE)
        end_transfer(connection, wrong);
    return count == RECEIVE_BYTES && connection->state == CONNECTION_RECEIVING;
}

static void plain_begin(struct carrier *carrier, int index)
{
    struct plain *plain = (struct plain *)carrier;
    struct connection *connection = &plain->connections[index];
    const struct transfer *transfer = connection->transfer;
    atlasd_reply_parser_reset(&connection->parser);
    atlasd_text_clear(&connection->head);
    if (!atlasd_request_head(&connection->head, transfer->request->is_post, transfer->target.data,
                             plain->url, plain->proxy.host.size ? &plain->proxy : NULL)) {
        end_transfer(connection, OUT_OF_MEMORY);
    } else if (connection->socket == NO_SOCKET) {
        dial_anew(plain, connection);
    } else {
        connection->state = CONNECTION_SENDING;
        connection->is_reused = true;
        connection->sent = 0;
        send_head(plain, connection);
    }
}

static void plain_drop(struct carrier *carrier, int index)
{
    struct connection *connection = &((struct plain *)carrier)->connections[index];
    if (connection->state != CONNECTION_IDLE)
        hang_up(connection);
}

static bool plain_close_idle(struct carrier *carrier)
{
    for (int i = 0; i < CONNECTIONS; i++)
        hang_up(&((struct plain *)carrier)->connections[i]);
    return true;
}

static void advance_connection(struct plain *plain, struct connection *connection,
                               const struct watch *watches, int count)
{
    if (connection->state != CONNECTION_DIALLING && (count == 0 || !watches->is_ready))
        return;
    switch (connection->state) {
    case CONNECTION_IDLE: /* The server has closed it, or speaks out of turn. */
        hang_up(connection);
        break;
    case CONNECTION_DIALLING:
        advance_dial(plain, connection, watches, count);
        break;
    case CONNECTION_SENDING:
        send_head(plain, connection);
        break;
    case CONNECTION_RECEIVING:
        for (int i = 0; i < READS_PER_TURN && receive_reply(plain, connection); i++)
            continue;
        break;
    }
}

static void plain_run(struct carrier *carrier, int timeout_ms)
{
    struct plain *plain = (struct plain *)carrier;
    struct watch watches[MAX_WATCHES];
    int first[CONNECTIONS + 1], count = 0;
    watches[count++] = (struct watch){ .id = plain->waker[0] };
    for (int i = 0; i < CONNECTIONS; i++) {
        const struct connection *connection = &plain->connections[i];
        first[i] = count;
        if (connection->state == CONNECTION_DIALLING)
            timeout_ms =
                atlasd_sooner(timeout_ms, atlasd_dial_watch(&connection->dial, watches, &count));
        else if (connection->socket != NO_SOCKET)
            watches[count++] =
                (struct watch){ .id = connection->socket,
                                .is_for_writing = connection->state == CONNECTION_SENDING };
    }
    first[CONNECTIONS] = count;
    atlasd_sockets_wait(watches, count, timeout_ms);
    if (watches[0].is_ready)
        atlasd_socket_receive(plain->waker[0], plain->received, RECEIVE_BYTES);
    for (int i = 0; i < CONNECTIONS; i++)
        advance_connection(plain, &plain->connections[i], watches + first[i],
                           first[i + 1] - first[i]);
}

/* Wine refuses a send while another thread's is returning, whose byte may have been read. */
static void plain_wake(struct carrier *carrier)
{
    struct plain *plain = (struct plain *)carrier;
    atlasd_lock(&plain->waking);
    atlasd_socket_send(plain->waker[1], "", 1);
    atlasd_unlock(&plain->waking);
}

static void plain_close(struct carrier *carrier)
{
    struct plain *plain = (struct plain *)carrier;
    plain_close_idle(carrier);
    for (int i = 0; i < CONNECTIONS; i++) {
        atlasd_text_free(&plain->connections[i].head);
        atlasd_text_free(&plain->connections[i].parser.line);
    }
    atlasd_socket_close(&plain->waker[0]);
    atlasd_socket_close(&plain->waker[1]);
    atlasd_lock_free(&plain->waking);
    atlasd_host_free(&plain->host);
    atlasd_url_free(&plain->proxy);
    free(plain);
    atlasd_sockets_stop();
}

struct carrier *atlasd_plain_open(const struct url *url, struct url *proxy,
                                  struct transfer *transfers, struct atlasd_error *error)
{
    struct plain *plain = calloc(1, sizeof *plain);
    if (!plain || !atlasd_sockets_start()) {
        atlasd_error_set(error, plain ? "cannot start the system's networking" : OUT_OF_MEMORY);
        free(plain);
        return NULL;
    }
    plain->carrier = (struct carrier){ plain_begin, plain_drop, plain_close_idle,
                                       plain_run,   plain_wake, plain_close };
    atlasd_lock_init(&plain->waking);
    plain->url = url;
    plain->host = (struct host){ .name = url->host.data, .port = url->port };
    if (proxy) {
        plain->host = (struct host){ .name = proxy->host.data,
                                     .port = proxy->has_port ? proxy->port : DEFAULT_PROXY_PORT };
        plain->proxy = *proxy;
        *proxy = (struct url){ 0 };
    }
    for (int i = 0; i < CONNECTIONS; i++)
        plain->connections[i] =
            (struct connection){ .transfer = &transfers[i], .socket = NO_SOCKET };
    if (atlasd_socket_pair(plain->waker))
        return &plain->carrier;
    atlasd_error_set(error, "cannot open a socket");
    plain_close(&plain->carrier);
    return NULL;
}
#endif
