/* A snapshot as the manifest that docs/http.md describes. Any thread. */
#ifndef PUBLISH_MANIFEST_H
#define PUBLISH_MANIFEST_H
#include "publish/describe.h"

/* A shared block that never changes, and holds no part of its snapshot. */
struct manifest {
    uint64_t revision;
    struct buffer *text; /* A shared block. */
    struct digest digest;
    struct map *passages; /* Where each atlas, and the files, are in the text. */
};

/* Where `only` is not NULL, its keys are the atlases to take in. An unchanged atlas is copied
 * from `earlier`, which is NULL or any manifest of the same profile. */
struct manifest *manifest_live(const struct snapshot *snapshot, const struct map *only,
                               const struct manifest *earlier);

/* For a built folder: its revision is the hash of all the rest. Gives a shared block. */
struct buffer *manifest_built(const struct snapshot *snapshot);

/* The profile, and those of these atlases that it has. The caller frees it. */
struct buffer manifest_draft(const struct snapshot *draft, const struct map *only);

#endif
