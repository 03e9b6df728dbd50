#include "arrange/ruled.h"

#include <stdlib.h>
#include <string.h>

#include "project/ranges.h"

void ruled_add(struct ruled *ruled, const char *sequence, const char *number, const char *frame,
               const struct asset *asset)
{
    char *key = xformat("%s" KEY_JOIN "%s" KEY_JOIN "%s", sequence, number, frame);
    map_set(&ruled->frames, key, asset);
    map_give(&ruled->keys, frame, shared_text(key));
    map_set(&ruled->changed, sequence, NULL);
    free(key);
}

void ruled_remove(struct ruled *ruled, const char *frame)
{
    const char *key = map_get(ruled->keys, frame);
    if (!key)
        return;
    char *sequence = xformat("%.*s", (int)strcspn(key, KEY_JOIN), key);
    map_set(&ruled->changed, sequence, NULL);
    map_remove(&ruled->frames, key);
    map_remove(&ruled->keys, frame);
    free(sequence);
}

static const struct map *frame_numbered(const struct ruled *ruled, const char *sequence, int number)
{
    char *prefix = xformat("%s" KEY_JOIN "%d" KEY_JOIN, sequence, number);
    const struct map *entry = map_next(ruled->frames, prefix, NULL);
    free(prefix);
    return entry;
}

static struct problem *problem_of_lack(const struct ruled *ruled, const char *sequence,
                                       const struct asset *asset, const char *name, int number)
{
    char *prefix = xformat("%s" KEY_JOIN, sequence);
    long long lowest = INT64_MAX, highest = -1;
    MAP_EACH_WITH_PREFIX (entry, ruled->frames, prefix) {
        const char *digits = entry->key + strlen(prefix);
        long long found = strtoll(digits, NULL, 10);
        lowest = MIN(lowest, found);
        highest = *digits == KEY_JOIN[0] ? highest : MAX(highest, found);
    }
    free(prefix);
    const char *path = asset->recipe.file->path;
    const char *noun = asset->recipe.order.grid.cell.width ? "cell" : "frame";
    if (highest < 0)
        return problem_new(SEVERITY_ERROR, path, 0,
                           "a rule gives it the animation \"%s\", but it has no cells and no "
                           "number; give it a grid, or narrow that rule's glob",
                           name);
    return problem_new(SEVERITY_ERROR, path, 0,
                       "the animation \"%s\" needs %s %d of \"%s\", which does not exist; the %ss "
                       "that the rule covers go from %lld to %lld",
                       name, noun, number, sequence, noun, lowest, highest);
}

/* NULL if a number is lacking, and *problem is then set unless it was already. */
static json_t *wire_of(const struct ruled *ruled, const char *sequence, const struct asset *asset,
                       const struct range *range, struct problem **problem)
{
    json_t *wire = atlasd_wire_animation_new();
    for (size_t i = 0; i < range->count; i++) {
        const struct map *step = frame_numbered(ruled, sequence, range->numbers[i]);
        if (!step) {
            if (!*problem)
                *problem = problem_of_lack(ruled, sequence, asset, range->name, range->numbers[i]);
            json_decref(wire);
            return NULL;
        }
        double fps = range->fps ? range->fps : ((const struct asset *)step->value)->fps;
        atlasd_wire_animation_append(wire, strrchr(step->key, KEY_JOIN[0]) + 1,
                                     milliseconds_at(fps));
    }
    return wire;
}

/* Adds to *made, by name, what one asset's rule asks for. */
static void make(const struct ruled *ruled, const char *sequence, const struct asset *asset,
                 struct map **made, struct problem **problem)
{
    struct ranges ranges;
    ranges_read(asset->animations, &ranges);
    for (size_t i = 0; i < ranges.count; i++) {
        json_t *wire = wire_of(ruled, sequence, asset, &ranges.items[i], problem);
        char *name = xformat("%s/%s", sequence, ranges.items[i].name);
        const struct animation *old = map_get(ruled->animations, name);
        if (old && json_equal(old->wire, wire)) {
            map_set(made, name, old);
            json_decref(wire);
        } else if (wire) {
            map_give(made, name, animation_new(wire));
        }
        free(name);
    }
    ranges_free(&ranges);
}

static void update(struct ruled *ruled, const char *sequence, struct map **touched,
                   struct map **problems)
{
    struct map *made = NULL, *rules_seen = NULL;
    struct problem *problem = NULL;
    char *prefix = xformat("%s" KEY_JOIN, sequence);
    MAP_EACH_WITH_PREFIX (entry, ruled->frames, prefix) {
        const struct asset *asset = entry->value;
        if (map_tally(&rules_seen, asset->animations, +1) == 1)
            make(ruled, sequence, asset, &made, &problem);
    }
    free(prefix);
    release(rules_seen);

    MAP_EACH (old, map_get(ruled->names, sequence)) {
        map_remove(&ruled->animations, old->key);
        map_set(touched, old->key, NULL);
    }
    MAP_EACH (new, made) {
        map_set(&ruled->animations, new->key, new->value);
        map_set(touched, new->key, NULL);
    }
    if (made)
        map_give(&ruled->names, sequence, made);
    else
        map_remove(&ruled->names, sequence);

    char *key = xformat("%s" KEY_JOIN "%c", sequence, ANIMATION_MARK);
    problems_put(problems, key, problem);
    free(key);
}

void ruled_apply(struct ruled *ruled, struct map **touched, struct map **problems)
{
    MAP_EACH (entry, ruled->changed)
        update(ruled, entry->key, touched, problems);
    map_clear(&ruled->changed);
}

void ruled_clear(struct ruled *ruled)
{
    map_clear(&ruled->frames);
    map_clear(&ruled->keys);
    map_clear(&ruled->changed);
    map_clear(&ruled->names);
    map_clear(&ruled->animations);
}
