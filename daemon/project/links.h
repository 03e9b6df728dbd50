/* Keeps project->linkers in step: which files name which. One thread uses it, for the catalog.
 * A path is looked up again only when a name comes or goes that it could stand for. */
#ifndef PROJECT_LINKS_H
#define PROJECT_LINKS_H
#include "project/project.h"

/* All zero is empty. */
struct links_index {
    struct map *written;     /* By last word, the key of the version that holds it, and itself. */
    struct map *unresolved;  /* Those to look up, by the same keys. */
    bool skins_have_changed; /* Or the fonts that they may hold, or those fonts' pages. */
};

/* After the version at this key has been put into the project or taken out. Either may be NULL.
 * This and links_resolve add the names that may now come out differently to *stale_names. */
void links_put(struct links_index *index, struct project *project, const char *key,
               const struct version *old, const struct version *new, struct map **stale_names);

/* For the caller to release: the names of the files with a link that now leads elsewhere. */
struct map *links_resolve(struct links_index *index, struct project *project,
                          struct map **stale_names);

void links_clear(struct links_index *index, struct project *project);

#endif
