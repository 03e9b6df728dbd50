/* libmicrohttpd's callbacks, which take each request from its first line to its answer. */
#ifndef HTTP_DISPATCH_H
#define HTTP_DISPATCH_H
#include "http/context.h"

/* Starts the HTTP thread, which takes over the listening socket. NULL if it cannot. */
struct MHD_Daemon *dispatch_start(struct server *server, int listener);

#endif
