#include "http/ticket.h"

#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "http/listener.h"
#include "http/reply.h"

#define TICKET_LIFE (120 * SECOND)

bool ticket_issue(struct server *server)
{
    server->ticket_deadline = clock_steady() + TICKET_LIFE;
    return token_make(&server->ticket);
}

static bool is_from_this_user(const struct request *request)
{
    return !request->headers.forwarded && !request->headers.origin &&
           peer_is_this_machine(request->socket) && !socket_peer_is_other_user(request->socket);
}

bool ticket_redeem(struct request *request, enum outcome *outcome)
{
    struct server *server = request->server;
    const char *given = clock_steady() < server->ticket_deadline
                            ? request_argument(request, TICKET_ARGUMENT)
                            : NULL;
    if (!given ||
        !secret_matches(server->ticket.text, strlen(server->ticket.text), given, strlen(given)) ||
        !is_from_this_user(request))
        return false;
    server->ticket_deadline = 0;
    struct MHD_Response *response = response_empty();
    char *location = xformat("/?token=%s", server->token.text);
    response_add(response, MHD_HTTP_HEADER_LOCATION, location);
    response_add(response, MHD_HTTP_HEADER_CACHE_CONTROL, "no-store");
    free(location);
    *outcome = reply_with(request, MHD_HTTP_SEE_OTHER, "text/plain", response);
    return true;
}
