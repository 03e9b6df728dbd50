/* What the last build said of its profiles, kept in its store for a build that finds nothing to do.
 */
#ifndef COMMAND_LAST_BUILD_H
#define COMMAND_LAST_BUILD_H
#include <jansson.h>

#include "base/digest.h"
#include "base/map.h"

#define LAST_BUILD_NAME ".atlasd-last-build"

struct last_build {
    json_t *lines;        /* From summary_of_profiles. */
    json_t *report;       /* From billing_report, or NULL if that build needed none. */
    struct map *warnings; /* Of problems. */
};

/* A failure only makes the next build do its work again. */
void last_build_write(const char *store, const char *out, struct digest fingerprint, json_t *lines,
                      json_t *report, const struct map *problems);

/* False unless it had this fingerprint. Either way the caller clears *last. */
bool last_build_read(const char *store, const char *out, struct digest fingerprint,
                     struct last_build *last);
void last_build_clear(struct last_build *last);

#endif
