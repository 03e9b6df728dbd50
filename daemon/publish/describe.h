/* Snapshots, and the differences between them, as the JSON that docs/http.md describes.
 * Each function returns a new value. Any thread. */
#ifndef PUBLISH_DESCRIBE_H
#define PUBLISH_DESCRIBE_H
#include "model/patch.h"

/* How a manifest names objects. */
struct object_urls {
    const char *prefix;
    bool has_raw;
};
extern const struct object_urls live_urls;

struct revision_text {
    char text[32];
};
struct revision_text revision_text(uint32_t run, uint64_t revision);
bool revision_parse(const char *text, uint32_t *run, uint64_t *revision);

/* Where `only` is not NULL, its keys are the atlases to take in. */
uint64_t snapshot_revision(const struct snapshot *snapshot, const struct map *only);

json_t *describe_text(const char *text); /* Whether or not it is UTF-8. */
json_t *describe_profile(const struct profile *profile);
json_t *describe_page(const struct page *page, struct object_urls urls);
json_t *describe_file(const struct loose_file *file, struct object_urls urls);
json_t *describe_problems(const struct map *sorted, enum severity severity);
json_t *describe_errors(const struct snapshot *snapshot);

/* As text, in a shared block: NULL where nothing differs, and `null` for an atlas that is gone.
 * Either atlas may be NULL. The patches that it names are appended to *patches, and the new
 * atlas's `kin` is set. */
struct buffer *describe_atlas_change(const struct atlas *old, struct atlas *new, bool was_repacked,
                                     struct patches *patches);
json_t *describe_files_change(const struct map *old, const struct map *new);

char *json_text(json_t *json); /* Takes over the value. Compact; the caller frees it. */

#endif
