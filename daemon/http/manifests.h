/* The manifest route, which serialises each manifest once for all who ask at that revision. */
#ifndef HTTP_MANIFESTS_H
#define HTTP_MANIFESTS_H
#include "http/request.h"

enum outcome route_manifest(struct request *request, const char *rest);
enum outcome reply_no_such_atlas(struct request *request, const char *name);

#endif
