#include "project/speeds.h"

#include <stdlib.h>

/* With this, a speed's key can be its warning's too. */
#define KEY_START KEY_JOIN "speed" KEY_JOIN

static char *key_of(const char *atlas, const char *animation)
{
    return xformat(KEY_START "%s" KEY_JOIN "%s", atlas, animation);
}

static void speed_clear(void *block)
{
    release(((struct speed *)block)->ruleset);
}

static void index_ruleset(struct map **speeds, const struct ruleset *ruleset)
{
    for (size_t i = 0; ruleset && i < ruleset->count; i++) {
        const struct rule *rule = &ruleset->rules[i];
        if (!rule->speed_of)
            continue;
        struct speed *speed = shared_new(sizeof *speed, speed_clear);
        *speed = (struct speed){ retain(ruleset), rule->in, rule->speed_of, rule->line,
                                 rule->treatment.fps };
        char *key = key_of(rule->in, rule->speed_of);
        map_give(speeds, key, speed);
        free(key);
    }
}

void speeds_index_rules(struct project *project)
{
    map_clear(&project->speeds);
    index_ruleset(&project->speeds, project->config->rules);
    MAP_EACH (entry, project->rulesets)
        index_ruleset(&project->speeds, entry->value);
    index_ruleset(&project->speeds, project->edits);
}

const struct speed *speeds_find(const struct map *speeds, const char *atlas, const char *animation)
{
    if (!speeds)
        return NULL;
    char *key = key_of(atlas, animation);
    const struct speed *speed = map_get(speeds, key);
    free(key);
    return speed;
}

static void note_change(void *changed, const char *key, void *old, void *new)
{
    if (!old || !new || ((struct speed *)old)->fps != ((struct speed *)new)->fps)
        map_set(changed, key, new ? new : old);
}

struct map *speeds_changed(const struct map *old, const struct map *new)
{
    struct map *changed = NULL;
    map_diff(old, new, note_change, (void *)&changed);
    return changed;
}

void speeds_review(const struct map *speeds, bool (*exists)(const void *, const struct speed *),
                   const void *context, struct map **problems)
{
    struct map *before = retain(*problems);
    MAP_EACH_WITH_PREFIX (entry, before, KEY_START) {
        const struct speed *speed = map_get(speeds, entry->key);
        if (!speed || exists(context, speed))
            map_remove(problems, entry->key);
    }
    release(before);
    MAP_EACH (entry, speeds) {
        const struct speed *speed = entry->value;
        if (!exists(context, speed))
            problems_put(problems, entry->key,
                         problem_new(SEVERITY_WARNING, speed->ruleset->path, speed->line,
                                     "sets the speed of \"%s\", but the atlas \"%s\" has no such "
                                     "animation",
                                     speed->animation, speed->atlas));
    }
}
