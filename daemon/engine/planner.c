#include "engine/planner.h"

#include <stdlib.h>
#include <string.h>

#include "engine/round.h"
#include "project/speeds.h"

/* A daemon plans no more at a time, so that a save in another profile does not wait for it. */
enum { NAMES_A_TURN = 48 };

/* The same thing made for this name in any profile, this one included, need not be made again. */
static struct rendition *rendition_for(const struct targets *all, const char *asset_key,
                                       const struct asset *asset, const struct asset *old,
                                       struct map **decodings)
{
    struct digest key = recipe_key(&asset->recipe);
    MAP_EACH (entry, all->by_profile) {
        const struct asset *other = map_get(((struct target *)entry->value)->assets, asset_key);
        if (other && digest_equal(other->rendition->key, key) && !other->rendition->has_failed)
            return retain(other->rendition);
    }
    struct rendition *rendition = rendition_new(all->renderer, &asset->recipe, decodings);
    /* A build will need every page, and can leave a file out only before it has arranged them. */
    bool is_needed = !all->is_serving || (old && old->rendition->has_failed);
    /* A patch will need these pixels, which can be redrawn only while the old ones are lent. */
    is_needed |= old && old->rendition->was_fetched && rendition_is_loaded(old->rendition) &&
                 facts_are_banded(&asset->recipe.file->row.facts);
    if (is_needed)
        rendition_check(rendition, decodings);
    if (old)
        rendition_succeed(rendition, old->rendition);
    return rendition;
}

static const char *reason_for(const struct asset *old, const struct asset *new)
{
    if (!old)
        return "it appeared";
    if (old->version->root != new->version->root ||
        strcmp(old->version->path, new->version->path) != 0)
        return "another file won its name";
    if (!digest_equal(old->recipe.file->row.content, new->recipe.file->row.content))
        return "its file changed";
    if (old->recipe.linked && new->recipe.linked &&
        !digest_equal(old->recipe.linked->digest, new->recipe.linked->digest))
        return "a file that it needs changed";
    const struct map_sources *had = old->recipe.maps, *has = new->recipe.maps;
    if (had && has ? !digest_equal(had->digest, has->digest) : had != has)
        return "its maps changed";
    return "its settings changed";
}

/* Given NULL, it removes the asset. */
static void put_asset(struct round *round, const char *key, struct asset *asset,
                      struct map **decodings)
{
    struct target *target = round->target;
    const struct asset *old = map_get(target->assets, key);
    if (old && asset && digest_equal(old->signature, asset->signature) &&
        !old->rendition->has_failed)
        return;

    bool moves = old && asset && strcmp(old->atlas, asset->atlas) != 0;
    round->is_indivisible |= moves;
    if (moves || (old && !asset))
        task_put(round_task(round, old->atlas), key, NULL);
    if (asset) {
        asset->reason =
            target->round_count == 1 ? "the profile was first asked for" : reason_for(old, asset);
        asset->planned_at = round->planned_at;
        asset->rendition = rendition_for(target->all, key, asset, old, decodings);
        asset->rendition->wanted++;
        task_put(round_task(round, asset->atlas), key, asset);
        round->asset_count++;
    }
    if (old)
        old->rendition->wanted--;
    if (asset)
        map_set(&target->assets, key, asset);
    else
        map_remove(&target->assets, key);
}

static struct map *assets_for(const struct target *target, const char *name)
{
    const char *why_not;
    struct map *assets = plan_assets(&target->project, &target->profile, name, &why_not);
    struct map *all = target->is_draft ? retain(assets) : NULL;
    MAP_EACH (entry, all) {
        const char *atlas = ((const struct asset *)entry->value)->atlas;
        if (!*atlas || !map_find(target->only, atlas))
            map_remove(&assets, entry->key);
    }
    release(all);
    return assets;
}

static void plan_name(struct round *round, const char *name, struct map **decodings)
{
    struct target *target = round->target;
    struct map *assets = assets_for(target, name);
    if (target->round_count > 1) {
        struct map *gone = NULL;
        char *prefix = xformat("%s" KEY_JOIN, name);
        MAP_EACH_WITH_PREFIX (entry, target->assets, prefix)
            if (!map_find(assets, entry->key))
                map_set(&gone, entry->key, NULL);
        if (!map_find(assets, name))
            map_set(&gone, name, NULL);
        MAP_EACH (entry, gone)
            put_asset(round, entry->key, NULL, decodings);
        free(prefix);
        release(gone);
    }
    MAP_EACH (entry, assets)
        put_asset(round, entry->key, entry->value, decodings);
    release(assets);
}

static void start_round(struct target *target, const struct project *project)
{
    bool is_first = !target->round_count;
    if (!is_first && !target->stale_names && target->project.problems == project->problems &&
        target->project.config == project->config && target->project.edits == project->edits)
        return;

    /* If the config no longer has its base, it goes on as it was for those who follow it. */
    struct profile profile;
    struct error err;
    if (config_profile(project->config, target->profile.name, &profile, &err))
        target->profile = profile;
    struct map *speeds = is_first ? NULL : speeds_changed(target->project.speeds, project->speeds);
    project_assign(&target->project, project);

    struct round *round =
        round_new(target, (struct origin){ target->planned_sync, target->saved_at });
    round->is_indivisible = is_first || !target->all->is_serving;
    /* A speed belongs to no asset, so its atlas gets a task without any. */
    MAP_EACH (entry, speeds) {
        const char *atlas = ((struct speed *)entry->value)->atlas;
        if (map_find(target->builders, atlas))
            round_task(round, atlas);
    }
    release(speeds);
    round->names = retain(is_first ? project->versions : target->stale_names);
    map_clear(&target->stale_names);
    target->saved_at = 0;
    target->planning = round;
}

static void plan_some_names(struct round *round, struct map **decodings)
{
    bool is_serving = round->target->all->is_serving;
    for (int planned = 0; !is_serving || planned < NAMES_A_TURN; planned++) {
        const struct map *entry = map_next(round->names, "", round->planned_up_to);
        if (!entry) {
            map_clear(&round->names);
            return;
        }
        const struct version *version = entry->value;
        plan_name(round, version ? version->name : entry->key, decodings);
        round->planned_up_to = entry->key;
    }
}

bool planner_step(struct target *target, const struct project *project, uint64_t sync,
                  struct map **decodings)
{
    if (!target->planning) {
        start_round(target, project);
        target->planned_sync = sync;
    }
    if (target->planning && target->planning->names)
        plan_some_names(target->planning, decodings);
    return !target->planning || !target->planning->names;
}
