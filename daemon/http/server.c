#include "http/server.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "http/listener.h"
#include "http/manifests.h"
#include "http/reply.h"
#include "http/routes.h"
#include "http/streams.h"

enum { THREADS = 2, MAX_CONNECTIONS = 4096, IDLE_SECONDS = 600 };

static enum outcome answer(struct request *request, const char *method, const char *path)
{
    if (request->server->is_stopping)
        return reply_error(request, MHD_HTTP_SERVICE_UNAVAILABLE, "stopping", "atlasd is stopping");
    const char *host = request_header(request, MHD_HTTP_HEADER_HOST);
    if (host && !host_is_local(host))
        return reply_error(request, MHD_HTTP_FORBIDDEN, "bad_host",
                           "the Host header must be localhost or a loopback address");
    request->is_head = strcmp(method, MHD_HTTP_METHOD_HEAD) == 0;
    if (!request->is_head && strcmp(method, MHD_HTTP_METHOD_GET) != 0)
        return reply_error(request, MHD_HTTP_METHOD_NOT_ALLOWED, "bad_method", "use GET or HEAD");
    return route(request, path);
}

static enum MHD_Result handle(void *server, struct MHD_Connection *connection, const char *path,
                              const char *method, const char *version, const char *body,
                              size_t *body_size, void **state)
{
    (void)version, (void)body;
    /* An answer on the first call would switch keep-alive off. */
    if (!*state || *body_size) {
        *state = *state ? *state : request_new(server, connection);
        *body_size = 0;
        return MHD_YES;
    }
    enum outcome outcome;
    do
        outcome = answer(*state, method, path);
    while (outcome == OUTCOME_WAITING && !request_park(*state));
    return outcome == OUTCOME_BROKEN ? MHD_NO : MHD_YES;
}

static void complete(void *server, struct MHD_Connection *connection, void **state,
                     enum MHD_RequestTerminationCode reason)
{
    (void)server, (void)connection, (void)reason;
    struct request *request = *state;
    if (!request)
        return;
    stream_close(request->stream);
    request_free(request);
    *state = NULL;
}

/* %00 would cut a name short. It becomes a byte that no name has. */
static size_t unescape(void *server, struct MHD_Connection *connection, char *text)
{
    (void)server, (void)connection;
    size_t length = MHD_http_unescape(text);
    for (char *nul; (nul = memchr(text, 0, length));)
        *nul = '\xfe';
    return length;
}

struct server *server_start(struct builder *builder, const char *address, struct error *err)
{
    struct server *server = xcalloc(1, sizeof *server);
    server->builder = builder;
    server->manifests = manifests_new();
    pthread_mutex_init(&server->park_lock, NULL);
    server->streams = streams_start(err);
    int fd = server->streams ? listener_open(address, &server->url, err) : -1;
    if (fd >= 0) {
        server->daemon = MHD_start_daemon(
            MHD_USE_EPOLL_INTERNAL_THREAD | MHD_ALLOW_SUSPEND_RESUME, 0, NULL, NULL, handle, server,
            MHD_OPTION_LISTEN_SOCKET, fd, MHD_OPTION_THREAD_POOL_SIZE, (unsigned)THREADS,
            MHD_OPTION_CONNECTION_LIMIT, (unsigned)MAX_CONNECTIONS, MHD_OPTION_CONNECTION_TIMEOUT,
            (unsigned)IDLE_SECONDS, MHD_OPTION_NOTIFY_COMPLETED, complete, server,
            MHD_OPTION_UNESCAPE_CALLBACK, unescape, server, MHD_OPTION_END);
        if (!server->daemon)
            error_set(err, 0, "cannot start the HTTP server on %s", address);
    }
    if (server->daemon)
        return server;
    server_stop(server);
    return NULL;
}

void server_stop(struct server *server)
{
    /* libmicrohttpd aborts if it is stopped while a connection is suspended. */
    server->is_stopping = true;
    requests_wake_all(server);
    if (server->daemon)
        MHD_stop_daemon(server->daemon);
    streams_stop(server->streams);
    manifests_free(server->manifests);
    pthread_mutex_destroy(&server->park_lock);
    free(server->url);
    free(server);
}

const char *server_url(const struct server *server)
{
    return server->url;
}
