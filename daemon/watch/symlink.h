/* Where symlinks lead, and whether they may be followed. Private to this folder. */
#ifndef WATCH_SYMLINK_H
#define WATCH_SYMLINK_H
#include "base/map.h"
#include "watch/sighting.h"

/* The caller frees `location` and releases `steps`. */
struct destination {
    char *location;      /* Free of symlinks; if `code` is set, the step that failed. */
    int code;            /* An errno value, or 0. */
    struct fs_info info; /* If `code` is 0. */
    struct map *steps;   /* Every location on the way, the last included. */
    char *refusal;       /* Why it is out of bounds, or NULL. The caller frees it. */
};

/* `location` is that of the symlink, and has no other symlink in it. */
struct destination symlink_resolve(const struct watch_options *options, const char *location);

bool location_is_within(const char *location, const char *folder); /* Or is that folder. */
bool location_is_excluded(const struct watch_options *options, const char *location);

#endif
