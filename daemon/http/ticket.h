/* What a browser that we start is given in place of the token, since other users can read its
 * command line. It is exchanged for the token once, soon, and only by this user on this machine.
 * Private to http/. */
#ifndef HTTP_TICKET_H
#define HTTP_TICKET_H
#include "http/request.h"

#define TICKET_ARGUMENT "ticket"

/* Before the server starts. Sets errno. */
bool ticket_issue(struct server *server);

/* The HTTP thread. If the request has a good ticket, this answers it and gives true. */
bool ticket_redeem(struct request *request, enum outcome *outcome);

#endif
