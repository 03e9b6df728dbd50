#include "http/server.h"

#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "base/log.h"
#include "http/connections.h"
#include "http/dispatch.h"
#include "http/invitation.h"
#include "http/listener.h"
#include "http/streams.h"
#include "http/ticket.h"
#include "http/trial.h"
#include "os/socket.h"

/* Where no peer needs the token, having none costs only `POST /v1/stop`. */
static bool take_token(struct server *server, const char *path, struct error *err)
{
    server->needs_token =
        invitation_is_needed(&server->address, engine_options(server->engine)->config);
    bool has_token = token_load(path, &server->token, err);
    server->token_length = strlen(server->token.text);
    if (!has_token && (server->needs_token || path))
        return false;
    if (!has_token)
        log_warning("%s; `atlasctl stop` will not work", err->message);
    return true;
}

/* Saving needs the token even where nothing else does. */
static bool has_token_to_edit(const struct server *server)
{
    return engine_options(server->engine)->config->edit && server->token_length;
}

static void invite_browser(struct server *server)
{
    char *base = address_local_url(&server->address);
    server->browser_url = (server->needs_token || has_token_to_edit(server)) && ticket_issue(server)
                              ? xformat("%s/?" TICKET_ARGUMENT "=%s", base, server->ticket.text)
                              : xformat("%s/", base);
    free(base);
}

static bool start_listening(struct server *server, struct server_options options, struct error *err)
{
    int listener = address_listen(options.listen, options.spare_ports, &server->address, err);
    if (listener < 0)
        return false;
    if (!take_token(server, options.token_file, err)) {
        socket_close(listener);
        return false;
    }
    server->url = address_url(&server->address);
    if (options.expects_browser)
        invite_browser(server);
    server->daemon = dispatch_start(server, listener);
    return server->daemon ||
           error_set(err, 0, "cannot start the HTTP server on %s", options.listen);
}

struct server *server_start(struct engine *engine, struct server_options options, struct error *err)
{
    struct server *server = xcalloc(1, sizeof *server);
    server->engine = engine;
    server->started_at = clock_wall();
    server->cache = cache_new();
    server->trials = trials_new(engine);
    lock_init(&server->edits_lock, RANK_EDITS);
    server->streams = streams_new();
    server->connections = connections_start(server, err);
    if (server->connections && start_listening(server, options, err))
        return server;
    server_stop(server);
    return NULL;
}

void server_stop(struct server *server)
{
    /* libmicrohttpd aborts if it is stopped while a connection is suspended. */
    connections_stop(server->connections);
    if (server->daemon)
        MHD_stop_daemon(server->daemon);
    connections_free(server->connections);
    streams_free(server->streams);
    trials_free(server->trials);
    cache_free(server->cache);
    lock_destroy(&server->edits_lock);
    free(server->browser_url);
    free(server->url);
    free(server);
}

const char *server_url(const struct server *server)
{
    return server->url;
}

const char *server_browser_url(const struct server *server)
{
    return server->browser_url;
}

static char *invitation_to_edit(const struct server *server, bool is_for_log)
{
    if (!has_token_to_edit(server))
        return xstrdup("");
    if (is_for_log)
        return xstrdup("saving edits needs the token; `atlasctl url` prints a URL that has it\n");
    char *url = invitation_url(&server->address, &server->token);
    char *line = xformat("to edit, open %s\n", url);
    free(url);
    return line;
}

char *server_invitation(const struct server *server, bool is_for_log)
{
    if (!server->needs_token)
        return invitation_to_edit(server, is_for_log);
    if (is_for_log)
        return xstrdup("requests need the token; `atlasctl url` prints the URL for devices\n");
    char *url = invitation_url(&server->address, &server->token);
    char *others = invitation_alternatives(&server->address);
    char *lines = xformat("give devices %s\n%s", url, others);
    free(others);
    free(url);
    return lines;
}
