#include "project/groups.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "project/paths.h"
#include "project/rulebook.h"

struct scaling {
    bool keeps_source_pixels, is_pinned;
    double scale;
    int pixel_step;
};

static void meet(const char *name, struct map **members, struct map **to_visit)
{
    if (map_find(*members, name))
        return;
    map_set(members, name, NULL);
    map_set(to_visit, name, NULL);
}

static void meet_neighbours(const struct project *project, const char *name, struct map **members,
                            struct map **to_visit)
{
    char *prefix = xformat("%s" KEY_JOIN, name);
    MAP_EACH_WITH_PREFIX (entry, project->linkers, prefix) {
        const struct linker *linker = entry->value;
        if (linker->role == LINK_MENTIONS)
            break;
        const struct version *from = map_get(project->versions, linker->from_key);
        meet(from->name, members, to_visit);
    }
    MAP_EACH_WITH_PREFIX (entry, project->versions, prefix) {
        const struct version *version = entry->value;
        for (size_t i = 0; i < version_link_count(version); i++) {
            struct link link = link_at(version->links, i);
            if (link.role == LINK_BESIDE) {
                struct map *names = paths_names_beside(project, version, link.written);
                MAP_EACH (beside, names)
                    meet(beside->key, members, to_visit);
                release(names);
                continue;
            }
            char *target = paths_link_name(project, version, link.written);
            if (target)
                meet(target, members, to_visit);
            free(target);
        }
    }
    free(prefix);
}

static struct map *group_of(const struct project *project, const char *name)
{
    struct map *members = NULL;
    struct map *to_visit = NULL;
    meet(name, &members, &to_visit);
    while (to_visit) {
        char *next = xstrdup(to_visit->key);
        map_remove(&to_visit, next);
        meet_neighbours(project, next, &members, &to_visit);
        free(next);
    }
    return members;
}

static bool ships_as_it_is(const struct project *project, const char *name,
                           const struct treatment *treatment)
{
    if (treatment->as)
        return treatment->as != AS_FRAME;
    return project_is_linked(project, name, LINK_MENTIONS) ||
           project_is_linked(project, name, LINK_AS_IS);
}

/* A rescaled .atlas packs its pages afresh, which would leave any other owner's numbers wrong. */
static bool is_shared_page(const struct project *project, const char *name)
{
    const char *first = NULL;
    bool is_page = false, is_shared = false;
    char *prefix = xformat("%s" KEY_JOIN, name);
    MAP_EACH_WITH_PREFIX (entry, project->skins ? project->linkers : NULL, prefix) {
        const struct linker *linker = entry->value;
        if (linker->role == LINK_MENTIONS)
            break;
        const struct version *from = map_get(project->versions, linker->from_key);
        first = first ? first : from->name;
        is_page |= map_find(project->skins, linker->from_key) != NULL;
        is_shared |= strcmp(first, from->name) != 0;
    }
    free(prefix);
    return is_page && is_shared;
}

static struct scaling scaling_of(const struct project *project, const struct map *members)
{
    struct scaling scaling = { 0 };
    /* A file may link to itself as it is, when what cannot be rescaled is inside it. */
    bool has_links =
        map_count(members) > 1 || (members && project_is_linked(project, members->key, LINK_AS_IS));
    MAP_EACH (entry, has_links ? members : NULL) {
        struct treatment treatment = rulebook_decide(project, entry->key);
        scaling.keeps_source_pixels |= keeps_source_pixels(&treatment);
        scaling.is_pinned |=
            ships_as_it_is(project, entry->key, &treatment) || is_shared_page(project, entry->key);
        scaling.scale = scaling.scale ? scaling.scale : treatment.scale;
        char *prefix = xformat("%s" KEY_JOIN, entry->key);
        MAP_EACH_WITH_PREFIX (version, project->versions, prefix)
            scaling.pixel_step = pixel_step_join(
                scaling.pixel_step, ((const struct version *)version->value)->pixel_step);
        free(prefix);
    }
    return scaling;
}

static struct scaling scaling_for(const struct project *project, const char *name)
{
    const struct scaling *scaling = map_get(project->scalings, name);
    return scaling ? *scaling : (struct scaling){ 0 };
}

void groups_update(struct project *project, struct map **stale_names)
{
    if (!project->scalings && !project->linkers)
        return;

    struct map *names = retain(*stale_names);
    struct map *done = NULL;
    MAP_EACH (name, names) {
        struct map *members = map_find(done, name->key) ? NULL : group_of(project, name->key);
        struct scaling now = scaling_of(project, members);
        MAP_EACH (member, members) {
            map_set(&done, member->key, NULL);
            struct scaling before = scaling_for(project, member->key);
            if (before.keeps_source_pixels == now.keeps_source_pixels &&
                before.is_pinned == now.is_pinned && before.scale == now.scale &&
                before.pixel_step == now.pixel_step)
                continue;
            map_set(stale_names, member->key, NULL);
            if (now.keeps_source_pixels || now.is_pinned || now.scale || now.pixel_step)
                map_give(&project->scalings, member->key, shared_copy(&now, sizeof now));
            else
                map_remove(&project->scalings, member->key);
        }
        release(members);
    }
    release(done);
    release(names);
}

void group_apply(const struct project *project, const char *name, struct treatment *treatment)
{
    struct scaling scaling = scaling_for(project, name);
    if (scaling.keeps_source_pixels)
        treatment->resize.mode = RESIZE_NO;
    if (scaling.scale)
        treatment->scale = scaling.scale;
}

bool group_is_pinned(const struct project *project, const char *name)
{
    return scaling_for(project, name).is_pinned;
}

bool group_scales_exactly(const struct project *project, const struct version *version,
                          double factor)
{
    const double slack = 1e-9; /* For a factor such as 0.3, which has no binary form. */
    int step = pixel_step_join(version->pixel_step, scaling_for(project, version->name).pixel_step);
    return step != PIXEL_STEP_FIXED && fabs(step * factor - round(step * factor)) < slack;
}
