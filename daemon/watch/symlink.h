/* Where symbolic links lead, and whether they may be followed. Private to this folder. */
#ifndef WATCH_SYMLINK_H
#define WATCH_SYMLINK_H
#include "base/map.h"
#include "watch/watch.h"

/* The caller frees `location` and releases `steps`. */
struct destination {
    char *location;     /* Free of links; if `code` is set, the step that failed. */
    int code;           /* An errno value, or 0. */
    struct stat status; /* If `code` is 0. */
    struct map *steps;  /* Every location on the way, the last included. */
    char *refusal;      /* Why it is out of bounds, or NULL. The caller frees it. */
};

/* `location` is that of the link, and has no other link in it. */
struct destination link_resolve(const struct watch_options *options, const char *location);

bool location_is_within(const char *location, const char *folder); /* Or is that folder. */
bool location_is_excluded(const struct watch_options *options, const char *location);

#endif
