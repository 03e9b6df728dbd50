/* libmicrohttpd, after the system's headers as os/ brings them in. Private to http/. */
#ifndef HTTP_LIBRARY_H
#define HTTP_LIBRARY_H
#include "os/socket.h"

#include <microhttpd.h>

#endif
