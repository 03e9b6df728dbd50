#include "http/access.h"

#include <string.h>

#include "base/text.h"
#include "http/listener.h"
#include "http/refusal.h"
#include "http/reply.h"
#include "http/shipped.h"
#include "http/ticket.h"
#include "http/web.h"
#include "os/process.h"
#include "os/socket.h"

/* Relative URLs keep a path's start but lose its query, and engines find pages by relative URLs. */
#define TOKEN_FOLDER "/t/"
#define BEARER "Bearer "
#define CHALLENGE "Bearer realm=\"atlasd\""
#define COOKIE_NAME "atlasd"
enum { COOKIE_SECONDS = 365 * 24 * 60 * 60 };

static bool is_token(const struct server *server, const char *given, size_t length)
{
    return secret_matches(server->token.text, server->token_length, given, length);
}

static bool has_token_in_path(const struct request *request, const char **path)
{
    if (!has_prefix(*path, TOKEN_FOLDER))
        return false;
    const char *given = *path + strlen(TOKEN_FOLDER);
    size_t length = strcspn(given, "/");
    *path = given[length] ? given + length : "/";
    return is_token(request->server, given, length);
}

static bool is_dashboard(const char *path)
{
    return strcmp(path, "/") == 0 || strcmp(path, "/index.html") == 0;
}

static bool has_token_in_header(const struct request *request)
{
    const char *given = request->headers.authorization;
    if (!given || strncasecmp(given, BEARER, strlen(BEARER)) != 0)
        return false;
    given += strlen(BEARER);
    given += strspn(given, " ");
    return is_token(request->server, given, strcspn(given, " \t"));
}

static bool has_token_in_query(const struct request *request)
{
    const char *given = request->headers.token_argument;
    return given && is_token(request->server, given, strlen(given));
}

static const char *host_of_origin(const char *origin)
{
    const char *scheme_end = strstr(origin, "://");
    return scheme_end ? scheme_end + 3 : "";
}

bool access_is_own_origin(const struct request *request)
{
    const struct headers *headers = &request->headers;
    return headers->origin && headers->host &&
           strcasecmp(host_of_origin(headers->origin), headers->host) == 0;
}

static enum MHD_Result check_cookie(void *context, enum MHD_ValueKind kind, const char *name,
                                    const char *value)
{
    (void)kind;
    struct request *request = context;
    const struct server *server = request->server;
    if (value && has_prefix(name, COOKIE_NAME) &&
        secret_matches(server->token.text, server->token_length / 2, value, strlen(value)))
        request->credential = CREDENTIAL_COOKIE;
    return MHD_YES;
}

static void find_credential(struct request *request, const char **path)
{
    const struct headers *headers = &request->headers;
    bool is_in_path = has_token_in_path(request, path);
    bool is_in_query = has_token_in_query(request);
    request->earns_cookie =
        (is_in_query || (is_in_path && is_dashboard(*path))) && !headers->origin;
    if (is_in_path || is_in_query || has_token_in_header(request))
        request->credential = CREDENTIAL_TOKEN;
    else if (headers->cookie && (!headers->origin || access_is_own_origin(request)))
        MHD_get_connection_values(request->connection, MHD_COOKIE_KIND, check_cookie, request);
}

static bool origin_is_allowed(const struct config *config, const char *origin)
{
    bool is_allowed = host_is_local(host_of_origin(origin));
    for (size_t i = 0; i < config->origins.count; i++) {
        const char *listed = config->origins.items[i];
        size_t length = strlen(listed);
        length -= length && listed[length - 1] == '/';
        is_allowed |= strncasecmp(origin, listed, length) == 0 && !origin[length];
    }
    return is_allowed;
}

static enum outcome answer_preflight(struct request *request)
{
    struct MHD_Response *response = response_empty();
    response_add(response, "Access-Control-Allow-Headers",
                 "Authorization, Last-Event-ID, If-None-Match, If-Range, Range, Cache-Control");
    response_add(response, "Access-Control-Allow-Private-Network", "true");
    return reply_with(request, MHD_HTTP_NO_CONTENT, "text/plain", response);
}

enum outcome access_ask_for_token(struct request *request, const char *message)
{
    struct MHD_Response *response = response_error("bad_token", message);
    response_add(response, MHD_HTTP_HEADER_WWW_AUTHENTICATE, CHALLENGE);
    return reply_with(request, MHD_HTTP_UNAUTHORIZED, JSON_TYPE, response);
}

static bool wants_page(const struct request *request, const char *path)
{
    const char *accepted =
        MHD_lookup_connection_value(request->connection, MHD_HEADER_KIND, MHD_HTTP_HEADER_ACCEPT);
    return is_dashboard(path) && accepted && strstr(accepted, "text/html");
}

static enum outcome refuse_with_page(struct request *request, unsigned status)
{
    struct MHD_Response *response = refusal_page();
    if (status == MHD_HTTP_UNAUTHORIZED)
        response_add(response, MHD_HTTP_HEADER_WWW_AUTHENTICATE, CHALLENGE);
    return reply_with(request, status, HTML_TYPE, response);
}

enum verdict { ADMITTED, LACKS_TOKEN, BAD_HOST, BAD_ORIGIN };

static enum verdict judge_stranger(const struct request *request)
{
    const struct headers *headers = &request->headers;
    if (request->server->needs_token || headers->forwarded || request->peer == PEER_OTHER_USER)
        return LACKS_TOKEN;
    struct engine_state *state = engine_state(request->server->engine);
    enum verdict verdict = ADMITTED;
    if (state->config->require_token)
        verdict = LACKS_TOKEN;
    else if (headers->host && !host_is_local(headers->host))
        verdict = BAD_HOST;
    else if (headers->origin && !origin_is_allowed(state->config, headers->origin))
        verdict = BAD_ORIGIN;
    release(state);
    return verdict;
}

bool access_needs_token(const struct request *request)
{
    return judge_stranger(request) != ADMITTED;
}

bool access_admit(struct request *request, const char *method, const char **path,
                  enum outcome *outcome)
{
    if (ticket_redeem(request, outcome))
        return false;
    find_credential(request, path);
    if (request->peer == PEER_UNASKED && !request->server->needs_token && !request->credential)
        request->peer = socket_peer_is_other_user(request->socket) ? PEER_OTHER_USER : PEER_TRUSTED;
    enum verdict verdict = request->credential ? ADMITTED : judge_stranger(request);
    /* Any page may learn that it lacks the token, and a browser sends none with a preflight. */
    if (verdict == ADMITTED || verdict == LACKS_TOKEN)
        request->origin = request->headers.origin;

    if (request->origin && strcmp(method, MHD_HTTP_METHOD_OPTIONS) == 0)
        *outcome = answer_preflight(request);
    else if ((verdict == LACKS_TOKEN || verdict == BAD_HOST) && wants_page(request, *path))
        *outcome = refuse_with_page(request, verdict == BAD_HOST ? MHD_HTTP_FORBIDDEN
                                                                 : MHD_HTTP_UNAUTHORIZED);
    else if (verdict == LACKS_TOKEN && request->peer == PEER_OTHER_USER)
        *outcome =
            access_ask_for_token(request, "this daemon is another user's, so the token is needed; "
                                          "use the whole URL that `atlasctl url` prints for them");
    else if (verdict == LACKS_TOKEN)
        *outcome =
            access_ask_for_token(request, "the token is missing or wrong; use the whole URL that "
                                          "`atlasctl url` prints on the daemon's machine, given "
                                          "the same --token-file if atlasd has one");
    else if (verdict == BAD_HOST)
        *outcome = reply_error(request, MHD_HTTP_FORBIDDEN, "bad_host",
                               "without the token, the Host header must be localhost or a "
                               "loopback address");
    else if (verdict == BAD_ORIGIN)
        *outcome = reply_error(request, MHD_HTTP_FORBIDDEN, "bad_origin",
                               "pages from %s are not let in; add it to \"origins\" in the config",
                               request->headers.origin);
    else
        return true;
    return false;
}

/* It is named for the port that the browser sees, so that two daemons on a host keep one each. */
static void add_cookie(const struct request *request, struct MHD_Response *response)
{
    const struct server *server = request->server;
    char *cookie = xformat(COOKIE_NAME "-%d=%.*s; Path=/; Max-Age=%d; HttpOnly; SameSite=Strict",
                           request->headers.host ? port_of(request->headers.host) : 0,
                           (int)server->token_length / 2, server->token.text, COOKIE_SECONDS);
    response_add(response, MHD_HTTP_HEADER_SET_COOKIE, cookie);
    free(cookie);
}

void access_add_headers(const struct request *request, struct MHD_Response *response)
{
    if (request->origin) {
        response_add(response, MHD_HTTP_HEADER_ACCESS_CONTROL_ALLOW_ORIGIN, request->origin);
        response_add(response, "Access-Control-Expose-Headers",
                     "ETag, Content-Range, " CONTAINER_HEADER ", " PSNR_HEADER
                     ", " WORST_SPRITE_HEADER);
    }
    if (request->earns_cookie)
        add_cookie(request, response);
}

enum outcome route_access(struct request *request, const char *rest)
{
    (void)rest;
    return reply_with(request, MHD_HTTP_NO_CONTENT, "text/plain", response_empty());
}

enum outcome route_token(struct request *request, const char *rest)
{
    return request->credential == CREDENTIAL_TOKEN
               ? route_access(request, rest)
               : access_ask_for_token(request, "the token is missing or wrong");
}

enum outcome route_stop(struct request *request, const char *rest)
{
    (void)rest;
    if (request->credential != CREDENTIAL_TOKEN)
        return access_ask_for_token(request,
                                    "the token is missing or wrong; stopping always needs it");
    request->stops_daemon = true;
    return reply_json(request, json_pack("{sb si}", "stopping", true, "pid", process_id()));
}
