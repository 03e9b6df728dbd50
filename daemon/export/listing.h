/* The list of its own files that a built folder carries. It goes wherever the folder does, so a
 * build on another machine, whose PNG bytes may differ, still knows a page that is right. */
#ifndef EXPORT_LISTING_H
#define EXPORT_LISTING_H
#include "base/digest.h"
#include "base/map.h"
#include "export/fence.h"

struct listed {
    struct digest id;       /* Of what decided its content. */
    struct digest checksum; /* Of its bytes. */
};

/* By path. Empty if there is no list; a path that leads out of the folder is left out. */
struct map *listing_read(const char *folder);
/* The same, and the files that a build which was cut off has claimed, with zeros for digests. */
struct map *listing_read_with_claims(const char *folder);
/* Ends all claims. */
bool listing_write(const struct fence *fence, const struct map *files, struct error *err);

/* Notes a path before it is written, so that a build that is cut off disowns nothing. Any thread.
 */
bool listing_claim(const struct fence *fence, const char *path, struct error *err);
/* Lists the files that are still claimed, and removes half-written ones. No write may be running.
 */
bool listing_recover(const struct fence *fence, struct error *err);

#endif
