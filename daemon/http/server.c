#include "http/server.h"

#include <limits.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/log.h"
#include "http/access.h"
#include "http/connections.h"
#include "http/invitation.h"
#include "http/listener.h"
#include "http/ready.h"
#include "http/reply.h"
#include "http/routes.h"
#include "http/streams.h"

enum { ASIDE_NICENESS = 5, MAX_BODY = 64 << 10 };

/* For the headers, both ways. libmicrohttpd clears all of it after each request. */
enum { CONNECTION_MEMORY = 16 << 10 };

static void route_aside(struct job *job)
{
    struct request *request = (struct request *)((char *)job - offsetof(struct request, job));
    /* If it has to wait after all, the connection's thread finds that out again. */
    if (!request->server->is_stopping)
        request->is_abandoned = route(request, request->path) == OUTCOME_BROKEN;
    request->is_aside = false;
    MHD_resume_connection(request->connection);
}

static enum outcome answer(struct request *request, const char *method, const char *path)
{
    if (request->response)
        return reply_as_left(request);
    if (request->server->is_stopping)
        return reply_error(request, MHD_HTTP_SERVICE_UNAVAILABLE, "stopping", "atlasd is stopping");
    enum outcome outcome;
    if (!access_admit(request, method, &path, &outcome))
        return outcome;

    request->is_head = strcmp(method, MHD_HTTP_METHOD_HEAD) == 0;
    request->needs_post = strcmp(path, REPORT_PATH) == 0 || strcmp(path, STOP_PATH) == 0;
    if (request->needs_post ? strcmp(method, MHD_HTTP_METHOD_POST) != 0
                            : !request->is_head && strcmp(method, MHD_HTTP_METHOD_GET) != 0)
        return reply_error(request, MHD_HTTP_METHOD_NOT_ALLOWED, "bad_method", "use %s",
                           request->needs_post ? "POST" : "GET or HEAD");
    /* A daemon that is swamped can still be stopped. */
    if (!connection_become_busy(request) && strcmp(path, STOP_PATH) != 0)
        return reply_busy(request, "too_many_requests", "requests can be under way",
                          connections_limits(request->server->connections).busy);
    request->path = path;
    return route(request, path);
}

/* The token may be in the query, which the path lacks, or anywhere in a path that was mistyped. */
static void log_answer(const struct request *request, const char *method, const char *path)
{
    const struct server *server = request->server;
    if (!log_wants(LOG_LEVEL_DEBUG))
        return;
    const char *route_start = strstr(path, "/v1/");
    path = route_start ? route_start : path;
    size_t secret_length = server->token_length / 2; /* A cookie holds that much. */
    bool is_secret =
        request->status == MHD_HTTP_UNAUTHORIZED ||
        (secret_length && memmem(path, strlen(path), server->token.text, secret_length));
    log_debug("%.8s %s: %u", method, is_secret ? "(path withheld)" : path, request->status);
}

static void notice_connection(void *context, struct MHD_Connection *connection, void **request,
                              enum MHD_ConnectionNotificationCode code)
{
    struct server *server = context;
    if (code == MHD_CONNECTION_NOTIFY_STARTED)
        *request = connection_open(server->connections, connection);
    else
        connection_close(*request);
}

/* What it gives is the `state` of the next two. */
static void *notice_request(void *server, const char *target, struct MHD_Connection *connection)
{
    (void)server, (void)target;
    struct request *request =
        MHD_get_connection_info(connection, MHD_CONNECTION_INFO_SOCKET_CONTEXT)->socket_context;
    connection_hear_request(request);
    return request;
}

/* An answer to the headers alone closes the connection, so only a refusal is given here. */
static bool take_headers(struct request *request)
{
    request_read_headers(request);
    const char *length = request->headers.content_length;
    return !length || strtoull(length, NULL, 10) <= MAX_BODY ||
           reply_error(request, MHD_HTTP_CONTENT_TOO_LARGE, "body_too_large",
                       "no route reads a body, and at most %d bytes of one are skipped",
                       MAX_BODY) == OUTCOME_ANSWERED;
}

static enum MHD_Result handle(void *server, struct MHD_Connection *connection, const char *path,
                              const char *method, const char *version, const char *body,
                              size_t *body_size, void **state)
{
    (void)server, (void)connection, (void)version, (void)body;
    struct request *request = *state;
    if (!request->has_headers)
        return take_headers(request) ? MHD_YES : MHD_NO;
    if (*body_size) {
        request->body_size += *body_size;
        *body_size = 0;
        return request->body_size <= MAX_BODY ? MHD_YES : MHD_NO;
    }
    if (request->is_abandoned)
        return MHD_NO;

    enum outcome outcome;
    while ((outcome = answer(request, method, path)) == OUTCOME_WAITING || outcome == OUTCOME_SLOW)
        if (outcome == OUTCOME_SLOW ? request_set_aside(request, route_aside)
                                    : request_park(request))
            return MHD_YES;
    request_leave_profile(request);
    if (outcome == OUTCOME_ANSWERED)
        log_answer(request, method, path);
    return outcome == OUTCOME_ANSWERED ? MHD_YES : MHD_NO;
}

static void complete(void *server, struct MHD_Connection *connection, void **state,
                     enum MHD_RequestTerminationCode reason)
{
    (void)server, (void)connection, (void)reason;
    struct request *request = *state;
    if (!request)
        return;
    /* Only now, so that the answer has left. */
    if (request->stops_daemon)
        kill(getpid(), SIGTERM);
    stream_close(request->stream);
    connection_end_request(request);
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

/* Where no peer needs the token, having none costs only `POST /v1/stop`. */
static bool take_token(struct server *server, const char *path, struct error *err)
{
    server->needs_token = !address_is_loopback(&server->address) ||
                          engine_options(server->engine)->config->require_token;
    bool has_token = token_load(path, &server->token, err);
    server->token_length = strlen(server->token.text);
    if (!has_token && (server->needs_token || path))
        return false;
    if (!has_token)
        log_warning("%s; `atlasctl stop` will not work", err->message);
    return true;
}

struct server *server_start(struct engine *engine, struct server_options options, struct error *err)
{
    struct server *server = xcalloc(1, sizeof *server);
    server->engine = engine;
    server->started_at = clock_wall();
    server->cache = cache_new();
    server->ready = ready_new();
    server->aside = pool_new(0, ASIDE_NICENESS);
    pthread_mutex_init(&server->park_lock, NULL);
    server->connections = connections_start(server, err);
    server->streams = server->connections ? streams_start(err) : NULL;
    int fd = server->streams ? listener_open(options.listen, &server->address, err) : -1;
    if (fd >= 0 && !take_token(server, options.token_file, err)) {
        close(fd);
    } else if (fd >= 0) {
        server->url = address_url(&server->address);
        /* Its own limit would leave newcomers unanswered, so connections.c keeps one instead. */
        server->daemon = MHD_start_daemon(
            MHD_USE_EPOLL_INTERNAL_THREAD | MHD_ALLOW_SUSPEND_RESUME, 0, NULL, NULL, handle, server,
            MHD_OPTION_LISTEN_SOCKET, fd, MHD_OPTION_CONNECTION_MEMORY_LIMIT,
            (size_t)CONNECTION_MEMORY, MHD_OPTION_CONNECTION_LIMIT, (unsigned)INT_MAX,
            MHD_OPTION_NOTIFY_CONNECTION, notice_connection, server, MHD_OPTION_URI_LOG_CALLBACK,
            notice_request, server, MHD_OPTION_CONNECTION_TIMEOUT, (unsigned)IDLE_SECONDS,
            MHD_OPTION_NOTIFY_COMPLETED, complete, server, MHD_OPTION_UNESCAPE_CALLBACK, unescape,
            server, MHD_OPTION_END);
        if (!server->daemon)
            error_set(err, 0, "cannot start the HTTP server on %s", options.listen);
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
    pool_free(server->aside);
    streams_end(server->streams);
    if (server->daemon)
        MHD_stop_daemon(server->daemon);
    streams_free(server->streams);
    connections_stop(server->connections);
    ready_free(server->ready);
    cache_free(server->cache);
    pthread_mutex_destroy(&server->park_lock);
    free(server->url);
    free(server);
}

const char *server_url(const struct server *server)
{
    return server->url;
}

char *server_invitation(const struct server *server, bool is_for_log)
{
    if (!server->needs_token)
        return xstrdup("");
    if (is_for_log)
        return xstrdup("requests need the token; `atlasctl url` prints the URL for devices\n");
    char *url = invitation_url(&server->address, &server->token);
    char *others = invitation_alternatives(&server->address);
    char *lines = xformat("give devices %s\n%s", url, others);
    free(others);
    free(url);
    return lines;
}
