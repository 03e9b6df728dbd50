/* The paths that a session asks for. Each replaces the text, and is false for lack of memory. */
#ifndef CLIENT_ROUTES_H
#define CLIENT_ROUTES_H
#include "client/support.h"

bool atlasd_route_match(struct text *path, const struct atlasd_device *device);
bool atlasd_route_manifest(struct text *path, const char *profile);
bool atlasd_route_events(struct text *path, const char *profile, const char *revision);

#endif
