/* The records of manifests and events, as the JSON that docs/http.md describes.
 * Each value that is returned is new. Any thread. */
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
json_t *describe_patch(const struct patch *patch);
json_t *describe_problems(const struct map *sorted, enum severity severity);

/* These are too long to build as trees. Each appends a member to an open object, with `null` for
 * an entry that has no value. */
void describe_frames(struct buffer *text, const struct map *frames);
void describe_animations(struct buffer *text, const struct map *animations);
void describe_files(struct buffer *text, const struct map *files, struct object_urls urls);

char *json_text(json_t *json); /* Takes over the value. Compact; the caller frees it. */

#endif
