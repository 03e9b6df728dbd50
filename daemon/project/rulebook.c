#include "project/rulebook.h"

#include <stdlib.h>
#include <string.h>

static void visit_rules(const struct ruleset *ruleset, const char *name, size_t folder_length,
                        rule_visitor *visit, void *context)
{
    for (size_t i = 0; ruleset && i < ruleset->count; i++)
        visit(context, ruleset, &ruleset->rules[i], name + folder_length, folder_length);
}

void rulebook_visit(const struct project *project, const char *name, rule_visitor *visit,
                    void *context)
{
    visit_rules(project->config->rules, name, 0, visit, context);
    for (const char *rest = name; project->rulesets && rest;) {
        char *prefix = xformat("%.*s" KEY_JOIN, (int)(rest - name), name);
        MAP_EACH_WITH_PREFIX (entry, project->rulesets, prefix)
            visit_rules(entry->value, name, rest - name, visit, context);
        free(prefix);
        rest = strchr(rest, '/');
        rest = rest ? rest + 1 : NULL;
    }
}

static void apply(void *context, const struct ruleset *ruleset, const struct rule *rule,
                  const char *path, size_t folder_length)
{
    (void)ruleset;
    struct treatment *treatment = context;
    rule_apply(rule, path, treatment);
    if (rule->treatment.alternates[0] && rule_matches(rule, path))
        treatment->alternates_scope = folder_length;
}

struct treatment rulebook_decide(const struct project *project, const char *name)
{
    struct treatment treatment = { .alternates_scope = 0 };
    rulebook_visit(project, name, apply, &treatment);
    return treatment;
}
