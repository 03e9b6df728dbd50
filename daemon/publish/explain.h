/* Why a name came out as it did, as the JSON that docs/http.md describes. Any thread. */
#ifndef PUBLISH_EXPLAIN_H
#define PUBLISH_EXPLAIN_H
#include "model/snapshot.h"

/* For a file's name, a frame's, or the path of any version. NULL if it is none of those. */
json_t *explain(const struct snapshot *snapshot, const char *const *roots, size_t root_count,
                const char *asked);

#endif
