#include "project/project.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct link link_at(const json_t *links, size_t index)
{
    const json_t *link = json_array_get(links, index);
    return (struct link){ json_string_value(json_array_get(link, 0)),
                          (enum link_role)json_integer_value(json_array_get(link, 1)) };
}

int pixel_step_join(int a, int b)
{
    if (a == PIXEL_STEP_FIXED || b == PIXEL_STEP_FIXED)
        return PIXEL_STEP_FIXED;
    while (a) {
        int rest = b % a;
        b = a;
        a = rest;
    }
    return b;
}

size_t version_link_count(const struct version *version)
{
    size_t low = 0, high = json_array_size(version->links);
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (link_at(version->links, middle).role == LINK_MENTIONS)
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

void project_assign(struct project *project, const struct project *other)
{
    struct config *config = retain(other->config);
    release(project->config);
    project->config = config;
    struct ruleset *edits = retain(other->edits);
    release(project->edits);
    project->edits = edits;
    map_assign(&project->speeds, other->speeds);
    map_assign(&project->versions, other->versions);
    map_assign(&project->linkers, other->linkers);
    map_assign(&project->endings, other->endings);
    map_assign(&project->skins, other->skins);
    map_assign(&project->skin_fonts, other->skin_fonts);
    map_assign(&project->rulesets, other->rulesets);
    map_assign(&project->device_folders, other->device_folders);
    map_assign(&project->scalings, other->scalings);
    map_assign(&project->alternates, other->alternates);
    map_assign(&project->map_suffixes, other->map_suffixes);
    map_assign(&project->problems, other->problems);
}

void project_clear(struct project *project)
{
    project_assign(project, &(struct project){ 0 });
}

void project_list_names(const struct project *project, const char *prefix, struct map **names)
{
    MAP_EACH_WITH_PREFIX (entry, project->versions, prefix)
        map_set(names, ((struct version *)entry->value)->name, NULL);
}

char *project_name_of(const struct project *project, int root, const char *path,
                      struct variant *variant)
{
    char key[16];
    snprintf(key, sizeof key, "%0*d", ROOT_DIGITS, root);
    return variant_strip(&project->config->variants, path, map_find(project->device_folders, key),
                         variant);
}

double version_density(const struct project *project, const struct version *version)
{
    double art_density = project->config->profiles.art_density;
    return version->variant.density ? version->variant.density / (art_density ? art_density : 1)
                                    : 1;
}

enum { RANK_PLAIN = 100, RANK_NONE };

/* Where a variant stands in a profile's order. `@2x` has no place of its own there, so it follows
 * the names of its density or above. */
static int rank_of(const struct project *project, const struct variant *variant,
                   const struct variant_order *order)
{
    if (!order->names[0][0])
        return RANK_NONE;
    if (!variant->density)
        return RANK_PLAIN;
    int denser = 0;
    bool has_lighter = false;
    for (int i = 0; order->names[i][0]; i++) {
        struct variant wanted;
        if (!variant_named(&project->config->variants, order->names[i], strlen(order->names[i]),
                           &wanted))
            continue;
        if (strcmp(wanted.name, variant->name) == 0)
            return 2 * i;
        denser += wanted.density >= variant->density;
        has_lighter |= wanted.density <= variant->density;
    }
    return variant->name[0] == '@' && denser && has_lighter ? 2 * denser - 1 : RANK_NONE;
}

static bool is_better(const struct project *project, const struct profile *profile,
                      const struct version *a, const struct version *b)
{
    int a_rank = rank_of(project, &a->variant, &profile->variants);
    int b_rank = rank_of(project, &b->variant, &profile->variants);
    if (a_rank != b_rank)
        return a_rank < b_rank;
    double first = version_density(project, a);
    double second = version_density(project, b);
    if (first != second)
        return first >= profile->scale && second >= profile->scale ? first < second
                                                                   : first > second;
    /* Among equals, the plain file; and `-hd` before `-iphone5hd`. */
    return strlen(a->path) < strlen(b->path);
}

const struct version *project_choose(const struct project *project, const char *name,
                                     const struct profile *profile)
{
    char *prefix = xformat("%s" KEY_JOIN, name);
    const struct version *best = NULL;
    MAP_EACH_WITH_PREFIX (entry, project->versions, prefix) {
        const struct version *version = entry->value;
        if (!best || (version->root == best->root && is_better(project, profile, version, best)))
            best = version;
    }
    free(prefix);
    return best;
}

const struct version *project_reference(const struct project *project, const char *name)
{
    char *prefix = xformat("%s" KEY_JOIN, name);
    const struct version *lightest = NULL;
    MAP_EACH_WITH_PREFIX (entry, project->versions, prefix) {
        const struct version *version = entry->value;
        if (!lightest || version->variant.density < lightest->variant.density)
            lightest = version;
    }
    free(prefix);
    return lightest;
}

bool project_is_linked(const struct project *project, const char *name, enum link_role role)
{
    if (!project->linkers)
        return false;
    char *prefix = xformat("%s" KEY_JOIN "%d", name, role);
    bool is_linked = map_next(project->linkers, prefix, NULL) != NULL;
    free(prefix);
    return is_linked;
}

bool project_is_needed(const struct project *project, const char *name)
{
    for (enum link_role role = LINK_READS; role < LINK_MENTIONS; role++)
        if (project_is_linked(project, name, role))
            return true;
    return false;
}
