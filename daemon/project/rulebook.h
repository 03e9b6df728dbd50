/* Which of a project's rules reach a file. */
#ifndef PROJECT_RULEBOOK_H
#define PROJECT_RULEBOOK_H
#include "project/project.h"

/* `path` starts at the rule's folder, whose name has `folder_length` bytes. */
typedef void rule_visitor(void *context, const struct ruleset *ruleset, const struct rule *rule,
                          const char *path, size_t folder_length);

/* Calls back for each rule of the config, the folders above a name and the edits that may be for
 * it, in the order in which they take effect. */
void rulebook_visit(const struct project *project, const char *name, rule_visitor *visit,
                    void *context);

struct treatment rulebook_decide(const struct project *project, const char *name);

/* The atlases that rules with `into` pack it into, as keys, for the caller to release. */
struct map *rulebook_atlases(const struct project *project, const char *name);
/* As rulebook_decide, with the rules for one of those too. */
struct treatment rulebook_decide_in(const struct project *project, const char *name,
                                    const char *atlas);

#endif
