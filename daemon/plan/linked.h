/* A file together with all that it links to, such as a map with its tilesets and their images:
 * a shared block that never changes. */
#ifndef PLAN_LINKED_H
#define PLAN_LINKED_H
#include "intake/art_file.h"

static inline const struct facts *version_facts(const struct version *version)
{
    return &((const struct art_file *)version->file)->row.facts;
}

struct linked {
    struct digest digest; /* Of every name, link and content. */
    size_t count;
    const struct version **versions; /* The file itself first. */
    struct source_input *inputs;     /* Likewise, without their bytes. */
};

/* NULL for a file that has no links. */
struct linked *linked_gather(const struct project *project, const struct profile *profile,
                             const struct version *version);

#endif
