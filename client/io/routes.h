/* The paths that a session asks for. Each replaces the text, and is false for lack of memory. */
#ifndef CLIENT_IO_ROUTES_H
#define CLIENT_IO_ROUTES_H
#include "client/io/text.h"

bool atlasd_route_match(struct text *path, const struct atlasd_device *device);
bool atlasd_route_manifest(struct text *path, const char *profile);
bool atlasd_route_draft(struct text *path, const char *profile); /* The names are to follow. */
bool atlasd_route_sync(struct text *path, const char *profile);
bool atlasd_route_events(struct text *path, const char *profile, const char *revision,
                         const char *client, const char *name);
bool atlasd_route_report(struct text *path, const char *client, const char *revision,
                         int64_t apply_us);

#define ROUTE_PROFILE "/v1/p/"

enum route_kind {
    ROUTE_MATCH,
    ROUTE_SYNC,
    ROUTE_MANIFEST,
    ROUTE_DRAFT,
    ROUTE_EVENTS,
    ROUTE_REPORT,
    ROUTE_OBJECT
};

/* Whatever is none of the others is taken for an object. */
enum route_kind atlasd_route_kind(const char *path);

/* These append: with percent-encoding, with that of all but slashes, and with it undone. */
bool atlasd_route_add_part(struct text *route, const char *part);
bool atlasd_route_add_path(struct text *route, const char *path);
bool atlasd_route_unescape(struct text *plain, const char *escaped, size_t length);

#endif
