/* The listening socket, and who may talk to it: for now, only this machine. */
#ifndef HTTP_LISTENER_H
#define HTTP_LISTENER_H
#include "base/error.h"

/* Binds HOST:PORT. Gives the descriptor and a URL for the caller to free, or -1. */
int listener_open(const char *address, char **url, struct error *err);

/* Whether a Host header names this machine. A page from elsewhere that has had its own name
 * pointed at 127.0.0.1 (DNS rebinding) sends that name, and so is refused. */
bool host_is_local(const char *host);

#endif
