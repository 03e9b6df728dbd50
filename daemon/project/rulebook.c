#include "project/rulebook.h"

#include <stdlib.h>
#include <string.h>

static void visit_rules(const struct ruleset *ruleset, const char *name, size_t folder_length,
                        rule_visitor *visit, void *context)
{
    if (!ruleset)
        return;
    const char *path = name + folder_length;
    struct rule_numbers found = rule_index_find(&ruleset->index, path);
    for (size_t i = 0; i < found.count; i++)
        visit(context, ruleset, &ruleset->rules[found.items[i]], path, folder_length);
    free(found.items);
    for (size_t i = ruleset->index.count; i < ruleset->count; i++)
        visit(context, ruleset, &ruleset->rules[i], path, folder_length);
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

struct decision {
    const char *atlas; /* Or NULL. */
    struct treatment treatment;
};

static void apply(void *context, const struct ruleset *ruleset, const struct rule *rule,
                  const char *path, size_t folder_length)
{
    (void)ruleset;
    struct decision *decision = context;
    if (rule->into && (!decision->atlas || strcmp(rule->into, decision->atlas) != 0))
        return;
    rule_apply(rule, path, &decision->treatment);
    if (rule->treatment.alternates[0] && rule_matches(rule, path))
        decision->treatment.alternates_scope = folder_length;
}

struct treatment rulebook_decide_in(const struct project *project, const char *name,
                                    const char *atlas)
{
    struct decision decision = { .atlas = atlas };
    rulebook_visit(project, name, apply, &decision);
    return decision.treatment;
}

struct treatment rulebook_decide(const struct project *project, const char *name)
{
    return rulebook_decide_in(project, name, NULL);
}

static void list_atlas(void *context, const struct ruleset *ruleset, const struct rule *rule,
                       const char *path, size_t folder_length)
{
    (void)ruleset, (void)folder_length;
    if (rule->into && rule_matches(rule, path))
        map_set(context, rule->into, NULL);
}

struct map *rulebook_atlases(const struct project *project, const char *name)
{
    struct map *atlases = NULL;
    rulebook_visit(project, name, list_atlas, (void *)&atlases);
    return atlases;
}
