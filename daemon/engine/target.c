#include "engine/target.h"

#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "engine/round.h"

enum {
    LARGEST_URGENT_ROUND = 32,
    /* A daemon plans no more at a time, so that a save in another profile does not wait for it. */
    NAMES_A_TURN = 48,
};

static void target_clear(void *block)
{
    struct target *target = block;
    release(target->channel);
    release(target->snapshot);
    release(target->stale_names);
    release(target->assets);
    release(target->builders);
}

struct target *target_new(struct stage *stage, const struct profile *profile,
                          struct channel *channel)
{
    struct target *target = shared_new(sizeof *target, target_clear);
    *target = (struct target){ .stage = stage, .profile = *profile, .channel = retain(channel) };
    return target;
}

static void task_clear(void *block)
{
    struct task *task = block;
    for (size_t i = 0; i < task->edit.sibling_count; i++)
        release(task->edit.siblings[i]);
    free(task->edit.siblings);
    free(task->renditions);
    release(task->edit.assets);
    release(task->builder);
    release(task->old_atlas);
    release(task->old_problems);
    release(task->change);
}

static void render_step(struct job *job, size_t index)
{
    const struct task *task = (struct task *)job;
    rendition_finish(task->renditions[index]);
    /* Only a build goes on to draw the pages; a daemon keeps to its budget however large the atlas.
     */
    if (task->builder->is_sticky)
        rendition_drop(task->renditions[index]);
}

static void describe_change(struct task *task)
{
    const struct atlas_builder *builder = task->builder;
    task->change = atlas_change_between(task->old_atlas, builder->atlas, builder->was_repacked);
}

static void arrange_step(struct job *job)
{
    struct task *task = (struct task *)job;
    const struct stage *stage = task->round->target->stage;
    if (!stage->workers->are_stopping) {
        atlas_builder_apply(task->builder, &task->edit);
        stage->workers->counts.packed += task->builder->was_packed;
        if (!task->round->is_first)
            describe_change(task);
        const struct early_delivery *early = &stage->early;
        if (early->atlas && task->builder->atlas)
            early->atlas(early->context, task->edit.profile, task->builder->name,
                         task->builder->atlas);
        if (early->files && task->builder->files)
            early->files(early->context, task->edit.profile, task->builder->files);
    }
    for (size_t i = 0; !stage->is_serving && i < job->steps; i++)
        rendition_drop(task->renditions[i]);
    workers_report(stage->workers, &task->report);
}

static void end_round(struct round *round)
{
    if (!round->target->stage->workers->are_stopping)
        round_publish(round);
    round->target->round = NULL;
    release(round->names);
    release(round->tasks);
    release(round->snapshot);
    free(round);
}

static void task_reported(void *subject)
{
    struct round *round = ((struct task *)subject)->round;
    if (--round->unfinished == 0)
        end_round(round);
}

static void find_siblings(const struct target *target, const char *atlas_name, struct edit *edit)
{
    MAP_EACH (entry, target->stage->targets) {
        const struct target *other = entry->value;
        struct atlas *atlas =
            other->snapshot ? map_get(other->snapshot->atlases, atlas_name) : NULL;
        if (atlas)
            ARRAY_PUSH(edit->siblings, edit->sibling_count, retain(atlas));
    }
}

static struct task *task_for(struct round *round, const char *atlas_name)
{
    struct task *task = map_get(round->tasks, atlas_name);
    if (task)
        return task;
    struct target *target = round->target;
    if (!map_find(target->builders, atlas_name))
        map_give(&target->builders, atlas_name,
                 atlas_builder_new(atlas_name, target->stage->is_serving,
                                   target->stage->renderer->index));

    task = shared_new(sizeof *task, task_clear);
    task->job = (struct job){ .step = render_step, .finish = arrange_step };
    task->report = (struct report){ .deliver = task_reported, .subject = task };
    task->round = round;
    task->builder = retain(map_get(target->builders, atlas_name));
    task->edit.profile = &round->snapshot->profile;
    task->old_atlas = retain(task->builder->atlas);
    task->old_problems = retain(task->builder->names.problems);
    if (!task->old_atlas)
        find_siblings(target, atlas_name, &task->edit);
    map_give(&round->tasks, atlas_name, task);
    round->unfinished++;
    return task;
}

/* The same thing made for this name in any profile, this one included, need not be made again. */
static struct rendition *rendition_for(const struct stage *stage, const char *asset_key,
                                       const struct asset *asset, const struct asset *old,
                                       struct map **batches)
{
    struct digest key = recipe_key(&asset->recipe);
    MAP_EACH (entry, stage->targets) {
        const struct asset *other = map_get(((struct target *)entry->value)->assets, asset_key);
        if (other && digest_equal(other->rendition->key, key) && !other->rendition->has_failed)
            return retain(other->rendition);
    }
    struct rendition *rendition = rendition_new(stage->renderer, &asset->recipe, batches);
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
    return "its settings changed";
}

/* Given NULL, it removes the asset. */
static void put_asset(struct round *round, const char *key, struct asset *asset,
                      struct map **batches)
{
    struct target *target = round->target;
    const struct asset *old = map_get(target->assets, key);
    if (old && asset && digest_equal(old->signature, asset->signature) &&
        !old->rendition->has_failed)
        return;

    if (old && (!asset || strcmp(old->atlas, asset->atlas) != 0))
        map_set(&task_for(round, old->atlas)->edit.assets, key, NULL);
    if (!asset) {
        map_remove(&target->assets, key);
        return;
    }
    asset->reason = round->is_first ? "the profile was first asked for" : reason_for(old, asset);
    asset->planned_at = round->planned_at;
    asset->rendition = rendition_for(target->stage, key, asset, old, batches);
    struct task *task = task_for(round, asset->atlas);
    map_set(&task->edit.assets, key, asset);
    ARRAY_PUSH(task->renditions, task->job.steps, rendition_hold(asset->rendition));
    map_set(&target->assets, key, asset);
    round->asset_count++;
}

static void plan_name(struct round *round, const char *name, struct map **batches)
{
    struct target *target = round->target;
    const char *why_not;
    struct map *assets = plan_assets(&round->snapshot->project, &target->profile, name, &why_not);
    if (!round->is_first) {
        struct map *gone = NULL;
        char *prefix = xformat("%s" KEY_JOIN, name);
        MAP_EACH_WITH_PREFIX (entry, target->assets, prefix)
            if (!map_find(assets, entry->key))
                map_set(&gone, entry->key, NULL);
        if (!assets)
            map_set(&gone, name, NULL);
        MAP_EACH (entry, gone)
            put_asset(round, entry->key, NULL, batches);
        free(prefix);
        release(gone);
    }
    MAP_EACH (entry, assets)
        put_asset(round, entry->key, entry->value, batches);
    release(assets);
}

static void start_round(struct target *target, const struct project *project, uint64_t sync)
{
    if (target->snapshot && !target->stale_names &&
        target->snapshot->project.problems == project->problems &&
        target->snapshot->project.config == project->config) {
        target->synced = sync;
        return;
    }

    struct round *round = xcalloc(1, sizeof *round);
    *round = (struct round){ .target = target,
                             .snapshot = snapshot_after(target->snapshot),
                             .is_first = !target->snapshot,
                             .sync = sync,
                             .saved_at = target->saved_at,
                             .planned_at = clock_wall() };
    /* If the config no longer has its base, it goes on as it was for those who follow it. */
    struct profile profile;
    struct error err;
    if (config_profile(project->config, target->profile.name, &profile, &err))
        target->profile = profile;
    round->snapshot->profile = target->profile;
    round->snapshot->run = target->stage->run;
    project_assign(&round->snapshot->project, project);
    round->names = retain(round->is_first ? project->versions : target->stale_names);
    map_clear(&target->stale_names);
    target->saved_at = 0;
    target->round = round;
}

static void plan_some_names(struct round *round, struct map **batches)
{
    bool is_serving = round->target->stage->is_serving;
    for (int planned = 0; !is_serving || planned < NAMES_A_TURN; planned++) {
        const struct map *entry = map_next(round->names, "", round->planned_up_to);
        if (!entry) {
            map_clear(&round->names);
            return;
        }
        const struct version *version = entry->value;
        plan_name(round, version ? version->name : entry->key, batches);
        round->planned_up_to = entry->key;
    }
}

bool target_plan(struct target *target, const struct project *project, uint64_t sync,
                 struct map **batches)
{
    if (!target->round)
        start_round(target, project, sync);
    if (target->round && target->round->names)
        plan_some_names(target->round, batches);
    return !target->round || !target->round->names;
}

/* In the order of atlas names and not of profiles, so that an atlas is done with, and its pixels
 * can go, before the next one is decoded. */
void stage_launch(struct stage *stage)
{
    struct map *queue = NULL;
    MAP_EACH (entry, stage->targets) {
        struct round *round = ((struct target *)entry->value)->round;
        if (!round || round->is_launched || (round->names && !stage->workers->are_stopping))
            continue;
        round->is_launched = true;
        round->snapshot->assets = retain(round->target->assets);
        MAP_EACH (task, round->tasks) {
            char *key = xformat("%s" KEY_JOIN "%s", task->key, entry->key);
            map_set(&queue, key, task->value);
            free(key);
        }
        if (!round->tasks)
            end_round(round);
    }
    MAP_EACH (entry, queue) {
        struct task *task = entry->value;
        bool is_urgent = task->round->asset_count <= LARGEST_URGENT_ROUND;
        pool_submit(is_urgent ? stage->workers->urgent : stage->workers->bulk, &task->job);
    }
    release(queue);
}
