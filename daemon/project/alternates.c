#include "project/alternates.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum side { WIDER, NARROWER, SIDES };

static double shape_of(struct size size)
{
    return (double)size.width / size.height;
}

/* The version that a member is judged by, or NULL for a name that is in no set. It is the
 * reference, so that adding a variant never changes the choice. */
static const struct version *member_named(const struct project *project, const char *name,
                                          const struct treatment *treatment)
{
    if (!treatment->alternates[0] || treatment->ignore == CHOICE_YES)
        return NULL;
    const struct version *reference = project_reference(project, name);
    return reference && reference->size.height ? reference : NULL;
}

static char *set_key(const char *name, const struct treatment *treatment)
{
    return xformat("%.*s" KEY_JOIN "%s" KEY_JOIN, (int)treatment->alternates_scope, name,
                   treatment->alternates);
}

static char *member_key(const char *set, enum side side, double shape, const char *name)
{
    uint64_t bits; /* Positive numbers sort as their bits do. */
    memcpy(&bits, &shape, sizeof bits);
    return xformat("%s%d%016" PRIx64 "%s", set, side, side == WIDER ? bits : ~bits, name);
}

static void put(struct project *project, const char *name, bool is_added, struct map **stale_sets)
{
    struct treatment treatment = rulebook_decide(project, name);
    const struct version *member = member_named(project, name, &treatment);
    if (!member)
        return;
    char *set = set_key(name, &treatment);
    for (enum side side = WIDER; side < SIDES; side++) {
        char *key = member_key(set, side, shape_of(member->size), name);
        if (is_added)
            map_set(&project->alternates, key, member);
        else
            map_remove(&project->alternates, key);
        free(key);
    }
    map_set(stale_sets, set, NULL);
    free(set);
}

void alternates_remove(struct project *project, const char *name, struct map **stale_sets)
{
    put(project, name, false, stale_sets);
}

void alternates_add(struct project *project, const char *name, struct map **stale_sets)
{
    put(project, name, true, stale_sets);
}

void alternates_list_members(const struct project *project, const struct map *sets,
                             struct map **names)
{
    MAP_EACH (set, sets)
        MAP_EACH_WITH_PREFIX (entry, project->alternates, set->key)
            map_set(names, ((struct version *)entry->value)->name, NULL);
}

/* The member of that shape, or else the nearest on that side of it. NULL if there is none. */
static const struct version *nearest_to(const struct project *project, const char *set,
                                        enum side side, double shape)
{
    char *prefix = xformat("%s%d", set, side);
    char *start = member_key(set, side, shape, "");
    const struct map *entry = map_next(project->alternates, prefix, start);
    free(start);
    free(prefix);
    return entry ? entry->value : NULL;
}

bool alternate_is_passed_over(const struct project *project, const char *name,
                              const struct treatment *treatment, const struct profile *profile)
{
    const struct version *member = member_named(project, name, treatment);
    if (!member)
        return false;
    double screen = shape_of((struct size){ profile->screen[0], profile->screen[1] });
    double own_distance = fabs(shape_of(member->size) - screen);
    char *set = set_key(name, treatment);
    bool is_beaten = false;
    for (enum side side = WIDER; side < SIDES; side++) {
        const struct version *rival = nearest_to(project, set, side, screen);
        if (!rival)
            continue;
        double distance = fabs(shape_of(rival->size) - screen);
        is_beaten |=
            distance == own_distance ? strcmp(rival->name, name) < 0 : distance < own_distance;
    }
    free(set);
    return is_beaten;
}
