#include "project/rulebook.h"

#include <stdlib.h>
#include <string.h>

struct meeting {
    const struct ruleset *ruleset;
    const struct rule *rule;
    size_t folder_length;
};

struct tour {
    const char *name;
    rule_visitor *visit;
    void *context;
    struct meeting *put_off;
    size_t put_off_count;
};

static void visit_now(const struct tour *tour, struct meeting met)
{
    tour->visit(tour->context, met.ruleset, met.rule, tour->name + met.folder_length,
                met.folder_length);
}

/* A rule for one file or frame comes after all others, so that it counts wherever it is written. */
static void meet(struct tour *tour, struct meeting met)
{
    if (!met.rule->file && !met.rule->frame)
        visit_now(tour, met);
    else if (rule_matches(met.rule, tour->name + met.folder_length))
        ARRAY_PUSH(tour->put_off, tour->put_off_count, met);
}

static void visit_rules(struct tour *tour, const struct ruleset *ruleset, size_t folder_length)
{
    if (!ruleset)
        return;
    struct rule_numbers found = rule_index_find(&ruleset->index, tour->name + folder_length);
    for (size_t i = 0; i < found.count; i++)
        meet(tour, (struct meeting){ ruleset, &ruleset->rules[found.items[i]], folder_length });
    free(found.items);
    for (size_t i = ruleset->index.count; i < ruleset->count; i++)
        meet(tour, (struct meeting){ ruleset, &ruleset->rules[i], folder_length });
}

void rulebook_visit(const struct project *project, const char *name, rule_visitor *visit,
                    void *context)
{
    struct tour tour = { .name = name, .visit = visit, .context = context };
    visit_rules(&tour, project->config->rules, 0);
    for (const char *rest = name; project->rulesets && rest;) {
        char *prefix = xformat("%.*s" KEY_JOIN, (int)(rest - name), name);
        MAP_EACH_WITH_PREFIX (entry, project->rulesets, prefix)
            visit_rules(&tour, entry->value, rest - name);
        free(prefix);
        rest = strchr(rest, '/');
        rest = rest ? rest + 1 : NULL;
    }
    visit_rules(&tour, project->edits, 0);
    for (size_t i = 0; i < tour.put_off_count; i++)
        visit_now(&tour, tour.put_off[i]);
    free(tour.put_off);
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
