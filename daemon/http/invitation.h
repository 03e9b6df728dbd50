/* The URL to give to a device, with the token. */
#ifndef HTTP_INVITATION_H
#define HTTP_INVITATION_H
#include "http/token.h"
#include "os/socket.h"
#include "project/config.h"

/* Whether every peer needs the token. */
bool invitation_is_needed(const struct sockaddr_storage *listener, const struct config *config);

/* Both are for the caller to free, and not for a log. */
char *invitation_url(const struct sockaddr_storage *listener, const struct token *token);

/* A line that names this machine's other addresses, without the token; "" if it has none. */
char *invitation_alternatives(const struct sockaddr_storage *listener);

#endif
