/* The manifest route, which serialises each manifest once for all who ask at that revision. */
#ifndef HTTP_MANIFESTS_H
#define HTTP_MANIFESTS_H
#include "http/request.h"

struct manifests *manifests_new(void);
void manifests_free(struct manifests *manifests);

enum outcome route_manifest(struct request *request, const char *rest);
enum outcome reply_no_such_atlas(struct request *request, const char *name);

#endif
