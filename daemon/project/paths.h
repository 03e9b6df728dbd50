/* Which name a path that is written in a file stands for. */
#ifndef PROJECT_PATHS_H
#define PROJECT_PATHS_H
#include "project/project.h"

/* Keeps project->endings in step. */
void paths_put_name(struct project *project, const char *name, bool is_there);

/* For the caller to free. Names and paths that may stand for each other have the same one. */
char *paths_last_word(const struct project *project, const char *path);

/* For the caller to free: the name that a link stands for, whether or not a file has it. It may
 * differ in case where only one does. NULL if it leads out of the root. */
char *paths_link_name(const struct project *project, const struct version *from,
                      const char *written);

/* For the caller to release: the names that a LINK_BESIDE stands for. */
struct map *paths_names_beside(const struct project *project, const struct version *from,
                               const char *written);

/* The version of that name which belongs with `from`, or NULL. */
const struct version *paths_follow(const struct project *project, const struct version *from,
                                   const char *written, const struct profile *profile);

/* Calls back for each name that a LINK_MENTIONS stands for, with the path that a game would open
 * for it: as the text spells it, with any variant suffix. */
typedef void mention_visitor(void *context, const char *name, const char *path);
void paths_resolve_mention(const struct project *project, const char *from_name,
                           const char *mention, mention_visitor *visit, void *context);

/* The version of a name that agrees with the pixel values in `from`, which calls it `path`. */
const struct version *paths_version_for(const struct project *project, const struct version *from,
                                        const char *name, const char *path);

#endif
