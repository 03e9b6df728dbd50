/* The list of its own files that a built folder carries. It goes wherever the folder does, so a
 * build on another machine, whose PNG bytes may differ, still knows a page that is right. */
#ifndef EXPORT_LISTING_H
#define EXPORT_LISTING_H
#include "base/digest.h"
#include "base/map.h"

struct listed {
    struct digest id;       /* Of what decided its content. */
    struct digest checksum; /* Of its bytes. */
};

/* By path. Empty if there is no list; a path that leads out of the folder is left out. */
struct map *listing_read(const char *folder);
bool listing_write(const char *folder, const struct map *files, struct error *err);

#endif
