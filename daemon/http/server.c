#include "http/server.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "http/listener.h"
#include "http/reply.h"
#include "http/routes.h"
#include "http/streams.h"

enum { THREADS = 2, MAX_CONNECTIONS = 4096, IDLE_SECONDS = 600 };

static bool origin_is_allowed(const struct request *request, const char *origin)
{
    const char *scheme_end = strstr(origin, "://");
    bool is_allowed = scheme_end && host_is_local(scheme_end + 3);
    struct summary *summary = builder_summary(request->server->builder);
    for (size_t i = 0; i < summary->config->origins.count; i++) {
        const char *listed = summary->config->origins.items[i];
        size_t length = strlen(listed) - (listed[strlen(listed) - 1] == '/');
        is_allowed |= strncasecmp(origin, listed, length) == 0 && !origin[length];
    }
    release(summary);
    return is_allowed;
}

static enum outcome answer_preflight(struct request *request)
{
    struct MHD_Response *response =
        MHD_create_response_from_buffer(0, NULL, MHD_RESPMEM_PERSISTENT);
    if (response) {
        MHD_add_response_header(response, "Access-Control-Allow-Headers",
                                "Last-Event-ID, If-None-Match, If-Range, Range, Cache-Control");
        MHD_add_response_header(response, "Access-Control-Allow-Private-Network", "true");
    }
    return reply_with(request, MHD_HTTP_NO_CONTENT, "text/plain", response);
}

static enum outcome answer(struct request *request, const char *method, const char *path)
{
    if (request->server->is_stopping)
        return reply_error(request, MHD_HTTP_SERVICE_UNAVAILABLE, "stopping", "atlasd is stopping");
    const char *host = request_header(request, MHD_HTTP_HEADER_HOST);
    if (host && !host_is_local(host))
        return reply_error(request, MHD_HTTP_FORBIDDEN, "bad_host",
                           "the Host header must be localhost or a loopback address");
    const char *origin = request_header(request, MHD_HTTP_HEADER_ORIGIN);
    if (origin && !origin_is_allowed(request, origin))
        return reply_error(request, MHD_HTTP_FORBIDDEN, "bad_origin",
                           "pages from %s are not let in; add it to \"origins\" in the config",
                           origin);
    request->origin = origin;
    if (origin && strcmp(method, MHD_HTTP_METHOD_OPTIONS) == 0)
        return answer_preflight(request);

    request->is_head = strcmp(method, MHD_HTTP_METHOD_HEAD) == 0;
    request->needs_post = strcmp(path, REPORT_PATH) == 0;
    if (request->needs_post ? strcmp(method, MHD_HTTP_METHOD_POST) != 0
                            : !request->is_head && strcmp(method, MHD_HTTP_METHOD_GET) != 0)
        return reply_error(request, MHD_HTTP_METHOD_NOT_ALLOWED, "bad_method", "use %s",
                           request->needs_post ? "POST" : "GET or HEAD");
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
    server->cache = cache_new();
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
    cache_free(server->cache);
    pthread_mutex_destroy(&server->park_lock);
    free(server->url);
    free(server);
}

const char *server_url(const struct server *server)
{
    return server->url;
}
