/* What the art folders hold, by the names that a game uses.
 * A project is a value: a copy takes constant time, never changes, and may be read on any thread.
 */
#ifndef PROJECT_PROJECT_H
#define PROJECT_PROJECT_H
#include "project/config.h"
#include "project/problem.h"

/* One file that may stand for a name. */
struct version {
    int root;
    char *path;       /* Below the root. */
    const void *file; /* The caller's shared block. */
};

struct project {
    struct config *config;
    struct map *versions; /* By name, root and path. */
    struct map *problems;
};

void project_assign(struct project *project, const struct project *other);
void project_clear(struct project *project);

/* Adds, replaces or, given no file, removes a version. `path` has been through name_normalize.
 * Adds to *stale each name that may now come out differently. */
void project_put_file(struct project *project, int root, const char *path, const void *file,
                      struct map **stale);

void project_put_config(struct project *project, struct config *config, struct map **stale);

void project_list_names(const struct project *project, struct map **names);

/* The version that wins, or NULL. */
const struct version *project_choose(const struct project *project, const char *name);

#endif
