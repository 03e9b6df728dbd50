/* Which function answers which path. */
#ifndef HTTP_ROUTES_H
#define HTTP_ROUTES_H
#include "http/request.h"

/* `path` is decoded, and is only ever looked up by name: it never reaches the file system. */
enum outcome route(struct request *request, const char *path);

#endif
