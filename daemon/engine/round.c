#include "engine/round.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "base/log.h"
#include "project/portability.h"
#include "project/speeds.h"

struct round *round_new(struct target *target, struct origin origin)
{
    struct round *round = xcalloc(1, sizeof *round);
    *round = (struct round){ .target = target,
                             .profile = target->profile,
                             .origin = origin,
                             .planned_at = clock_wall(),
                             .overdue_at = NEVER };
    target->round_count++;
    return round;
}

struct task *round_task(struct round *round, const char *atlas)
{
    struct task *task = map_get(round->tasks, atlas);
    if (!task) {
        task = task_new(round->target, atlas);
        task->round = round;
        const struct config *config = round->target->project.config;
        task->profile = atlas_profile(&config->atlases, &round->profile, atlas);
        task->edit.profile = &task->profile;
        map_give(&round->tasks, atlas, task);
    }
    return task;
}

void round_free(struct round *round)
{
    release(round->names);
    release(round->tasks);
    free(round);
}

struct merging {
    const struct task *task;
    struct snapshot *snapshot;
};

static void merge_problem(void *context, const char *key, void *old, void *new)
{
    (void)old;
    const struct merging *merging = context;
    char *full_key = xformat("%s" KEY_JOIN "%s", merging->task->atlas, key);
    problems_put(&merging->snapshot->problems, full_key, retain(new));
    free(full_key);
}

static void merge_assets(const struct task *task, struct snapshot *snapshot)
{
    MAP_EACH (entry, task->edit.assets) {
        const struct asset *asset = entry->value;
        const struct asset *old = asset ? NULL : map_get(snapshot->assets, entry->key);
        if (asset && !asset->rendition->was_abandoned)
            map_set(&snapshot->assets, entry->key, asset);
        else if (old && strcmp(old->atlas, task->atlas) == 0)
            map_remove(&snapshot->assets, entry->key);
    }
}

static void merge_task(const struct task *task, struct snapshot *snapshot)
{
    assert(task->state == TASK_ARRANGING && task->has_reported);
    const struct atlas_builder *builder = task->builder;
    merge_assets(task, snapshot);
    if (builder->atlas)
        map_set(&snapshot->atlases, task->atlas, builder->atlas);
    else
        map_remove(&snapshot->atlases, task->atlas);
    if (strcmp(task->atlas, LOOSE_FILES) == 0)
        map_assign(&snapshot->files, builder->files);
    map_diff(task->old_problems, builder->names.problems, merge_problem,
             &(struct merging){ task, snapshot });

    map_remove(&task->target->holders, task->atlas);
    if (!builder->names.assets && !builder->names.problems)
        map_remove(&task->target->builders, task->atlas);
}

static bool has_animation(const void *snapshot, const struct speed *speed)
{
    const struct atlas *atlas = map_get(((const struct snapshot *)snapshot)->atlases, speed->atlas);
    return atlas && map_find(atlas->animations, speed->animation);
}

static void record_news(const struct round *round, const struct map *changes)
{
    /* A file server's clock may be ahead of ours. */
    int64_t latency = round->origin.saved_at ? MAX(clock_wall() - round->origin.saved_at, 0) : 0;
    if (round->origin.saved_at)
        histogram_add(&round->target->all->workers->counts.reloads, latency);
    log_debug("%s: revision %zu changes %zu atlases, %.1f ms after the save",
              round->target->snapshot->profile.name, (size_t)round->target->snapshot->revision,
              map_count(changes), (double)latency / MILLISECOND);
}

/* Old pixels are seldom asked for again, and the next save is quicker in their memory than in new.
 */
static void unload_if_replaced(void *all, const char *name, void *old_asset, void *new_asset)
{
    (void)new_asset;
    if (!old_asset)
        return;
    struct rendition *old = ((struct asset *)old_asset)->rendition;
    MAP_EACH (entry, ((struct targets *)all)->by_profile) {
        const struct snapshot *snapshot = ((struct target *)entry->value)->snapshot;
        const struct asset *current = snapshot ? map_get(snapshot->assets, name) : NULL;
        if (current && (current->rendition == old || current->rendition->has_failed))
            return;
    }
    rendition_unload(old);
}

void round_publish(const struct round *round)
{
    struct target *target = round->target;
    assert(workers_is_owner(target->all->workers) && !round->unreported);
    struct snapshot *old = target->snapshot;
    struct snapshot *new = snapshot_after(old);
    new->profile = target->profile;
    new->run = target->all->run;
    new->assets = old ? retain(old->assets) : NULL;
    project_assign(&new->project, &target->project);

    struct map *changes = NULL;
    bool has_other_atlases = false;
    MAP_EACH (entry, round->tasks) {
        const struct task *task = entry->value;
        size_t atlas_count = map_count(new->atlases);
        merge_task(task, new);
        has_other_atlases |= map_count(new->atlases) != atlas_count;
        if (task->change)
            map_set(&changes, entry->key, task->change);
    }
    if (has_other_atlases)
        portability_review_atlases(new->atlases, new->project.problems, &new->problems);
    if (has_other_atlases || !old || old->project.config != new->project.config)
        atlas_settings_review(&new->project.config->atlases, new->atlases, &new->problems);
    speeds_review(new->project.speeds, has_animation, new, &new->problems);
    struct publication publication = { old, new, changes, target->all->revision + 1,
                                       round->origin.saved_at };
    target->all->publications += !target->is_draft;
    bool is_news = publish(target->all->objects, target->channel, &publication);
    target->all->revision += is_news;
    target->snapshot = new;
    if (!old)
        log_debug("%s: built, with %zu atlases", new->profile.name, map_count(new->atlases));
    else if (is_news && !target->is_draft)
        record_news(round, changes);

    if (old)
        map_diff(old->assets, new->assets, unload_if_replaced, target->all);
    release(old);
    release(changes);
}
