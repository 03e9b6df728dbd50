#include "http/dispatch.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "base/log.h"
#include "http/access.h"
#include "http/connections.h"
#include "http/edits.h"
#include "http/reply.h"
#include "http/routes.h"
#include "http/streams.h"
#include "os/signals.h"
#include "project/edit_request.h"

enum { MAX_BODY = 64 << 10 };

/* For the headers, both ways. libmicrohttpd clears all of it after each request. */
enum { CONNECTION_MEMORY = 16 << 10 };

static void route_aside(struct request *request)
{
    /* If it has to wait after all, the HTTP thread finds that out again. */
    request->is_abandoned = route(request, request->path) == OUTCOME_BROKEN;
}

static enum outcome answer(struct request *request, const char *method, const char *path)
{
    if (request->response)
        return OUTCOME_ANSWERED;
    if (connections_are_stopping(request->server->connections))
        return reply_error(request, MHD_HTTP_SERVICE_UNAVAILABLE, "stopping", "atlasd is stopping");
    enum outcome outcome;
    if (!access_admit(request, method, &path, &outcome))
        return outcome;

    request->is_head = strcmp(method, MHD_HTTP_METHOD_HEAD) == 0;
    bool needs_post = strcmp(path, REPORT_PATH) == 0 || strcmp(path, STOP_PATH) == 0;
    bool takes_post = needs_post || is_edits_path(path);
    bool is_get = request->is_head || strcmp(method, MHD_HTTP_METHOD_GET) == 0;
    request->methods = needs_post ? "POST" : takes_post ? "GET, HEAD, POST" : "GET, HEAD";
    if (request->is_post ? !takes_post : needs_post || !is_get)
        return reply_error(request, MHD_HTTP_METHOD_NOT_ALLOWED, "bad_method", "use %s",
                           needs_post   ? "POST"
                           : takes_post ? "GET or POST"
                                        : "GET or HEAD");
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
        request->status == MHD_HTTP_UNAUTHORIZED || request->status == MHD_HTTP_CONTENT_TOO_LARGE ||
        (secret_length && memmem(path, strlen(path), server->token.text, secret_length));
    log_debug("%.8s %s: %u", method, is_secret ? "(path withheld)" : path, request->status);
}

static enum MHD_Result send_answer(struct request *request, const char *method, const char *path)
{
    struct MHD_Response *response = request->response;
    if (!response)
        return MHD_NO;
    request->response = NULL;
    access_add_headers(request, response);
    enum MHD_Result result = MHD_queue_response(request->connection, request->status, response);
    MHD_destroy_response(response);
    request->server->answers[request->status]++;
    log_answer(request, method, path);
    return result;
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

static size_t body_limit(const struct request *request)
{
    return request->keeps_body ? LARGEST_EDIT_REQUEST : MAX_BODY;
}

static bool take_body(struct request *request, const char *body, size_t size)
{
    struct error err;
    request->body_size += size;
    return request->body_size <= body_limit(request) &&
           (!request->keeps_body || buffer_append(&request->body, body, size, &err));
}

/* An answer to the headers alone closes the connection, so only a refusal is given here. */
static enum MHD_Result take_headers(struct request *request, const char *method, const char *path)
{
    request_read_headers(request);
    request->is_post = strcmp(method, MHD_HTTP_METHOD_POST) == 0;
    /* Nothing is kept for one who is not let in. */
    const char *route_path = path;
    enum outcome refusal;
    request->keeps_body = request->is_post && strstr(path, "/edits") &&
                          access_admit(request, method, &route_path, &refusal) &&
                          is_edits_path(route_path);
    const char *length = request->headers.content_length;
    if (!length || strtoull(length, NULL, 10) <= body_limit(request))
        return MHD_YES;
    if (!request->response)
        reply_error(request, MHD_HTTP_CONTENT_TOO_LARGE, "body_too_large",
                    "this route takes a body of at most %zu bytes", body_limit(request));
    return send_answer(request, method, path);
}

static enum MHD_Result handle(void *server, struct MHD_Connection *connection, const char *path,
                              const char *method, const char *version, const char *body,
                              size_t *body_size, void **state)
{
    (void)server, (void)connection, (void)version;
    struct request *request = *state;
    if (!request->has_headers)
        return take_headers(request, method, path);
    if (*body_size) {
        bool is_taken = take_body(request, body, *body_size);
        *body_size = 0;
        return is_taken ? MHD_YES : MHD_NO;
    }
    if (request->is_abandoned)
        return MHD_NO;

    enum outcome outcome;
    while ((outcome = answer(request, method, path)) == OUTCOME_WAITING || outcome == OUTCOME_SLOW)
        if (outcome == OUTCOME_SLOW ? connection_set_aside(request, route_aside)
                                    : connection_park(request, NEVER))
            return MHD_YES;
    request_leave_profile(request);
    return send_answer(request, method, path);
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
        signals_send_stop();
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

struct MHD_Daemon *dispatch_start(struct server *server, int listener)
{
    /* Its own limit would leave newcomers unanswered, so connections.c keeps one instead. */
    return MHD_start_daemon(
        MHD_USE_AUTO | MHD_USE_INTERNAL_POLLING_THREAD | MHD_ALLOW_SUSPEND_RESUME, 0, NULL, NULL,
        handle, server, MHD_OPTION_LISTEN_SOCKET, (MHD_socket)listener,
        MHD_OPTION_CONNECTION_MEMORY_LIMIT, (size_t)CONNECTION_MEMORY, MHD_OPTION_CONNECTION_LIMIT,
        (unsigned)INT_MAX, MHD_OPTION_NOTIFY_CONNECTION, notice_connection, server,
        MHD_OPTION_URI_LOG_CALLBACK, notice_request, server, MHD_OPTION_CONNECTION_TIMEOUT,
        (unsigned)IDLE_SECONDS, MHD_OPTION_NOTIFY_COMPLETED, complete, server,
        MHD_OPTION_UNESCAPE_CALLBACK, unescape, server, MHD_OPTION_END);
}
