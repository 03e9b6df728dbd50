#include "engine/task.h"

#include <assert.h>
#include <stdlib.h>

static void task_clear(void *block)
{
    struct task *task = block;
    for (size_t i = 0; i < task->edit.sibling_count; i++)
        release(task->edit.siblings[i]);
    free(task->edit.siblings);
    release(task->builder);
    release(task->old_atlas);
    release(task->old_problems);
    free(task->atlas);
    free(task->renditions);
    release(task->edit.assets);
    release(task->edit.speeds);
    release(task->change);
}

static void render(struct job *job, size_t index)
{
    const struct task *task = (struct task *)job;
    rendition_finish(task->renditions[index]);
    /* Only a build goes on to draw the pages. A daemon keeps to its budget, whatever the atlas. */
    if (task->target->all->is_serving)
        rendition_drop(task->renditions[index]);
}

static void arrange(struct task *task)
{
    const struct targets *all = task->target->all;
    struct atlas_builder *builder = task->builder;
    atlas_builder_apply(builder, &task->edit);
    all->workers->counts.packed += builder->was_packed;
    if (task->age > 1)
        task->change = atlas_change_between(task->old_atlas, builder->atlas, builder->was_repacked);
    if (all->early.atlas && builder->atlas)
        all->early.atlas(all->early.context, task->edit.profile, task->atlas, builder->atlas);
    if (all->early.files && builder->files)
        all->early.files(all->early.context, task->edit.profile, builder->files);
}

static bool end_rendering(struct task *task, enum task_state next)
{
    enum task_state state = TASK_RENDERING;
    return atomic_compare_exchange_strong(&task->state, &state, next) || state == next;
}

static void finish(struct job *job)
{
    struct task *task = (struct task *)job;
    const struct targets *all = task->target->all;
    if (end_rendering(task, TASK_ARRANGING) && !all->workers->are_stopping)
        arrange(task);
    for (size_t i = 0; !all->is_serving && i < job->steps; i++)
        rendition_drop(task->renditions[i]);
    workers_report(all->workers, &task->report);
}

struct task *task_new(struct target *target, const char *atlas)
{
    struct task *task = shared_new(sizeof *task, task_clear);
    task->job = (struct job){ .step = render, .finish = finish };
    task->target = target;
    task->atlas = xstrdup(atlas);
    task->age = target->round_count;
    return task;
}

void task_put(struct task *task, const char *key, struct asset *asset)
{
    map_set(&task->edit.assets, key, asset);
    if (asset)
        ARRAY_PUSH(task->renditions, task->job.steps, rendition_hold(asset->rendition));
}

static void find_siblings(struct task *task)
{
    MAP_EACH (entry, task->target->all->by_profile) {
        const struct snapshot *other = ((const struct target *)entry->value)->snapshot;
        struct atlas *atlas = other ? map_get(other->atlases, task->atlas) : NULL;
        if (atlas)
            ARRAY_PUSH(task->edit.siblings, task->edit.sibling_count, retain(atlas));
    }
}

void task_take_builder(struct task *task)
{
    struct target *target = task->target;
    assert(!map_find(target->holders, task->atlas) && !task->builder);
    if (!map_find(target->builders, task->atlas))
        map_give(
            &target->builders, task->atlas,
            atlas_builder_new(task->atlas, target->all->is_serving, target->all->renderer->index));
    map_set(&target->holders, task->atlas, task);
    task->builder = retain(map_get(target->builders, task->atlas));
    task->edit.speeds = retain(target->project.speeds);
    task->old_atlas = retain(task->builder->atlas);
    task->old_problems = retain(task->builder->names.problems);
    if (!task->old_atlas)
        find_siblings(task);
}

bool task_give_up_builder(struct task *task)
{
    assert(map_get(task->target->holders, task->atlas) == task);
    if (!end_rendering(task, TASK_ASIDE))
        return false;
    map_remove(&task->target->holders, task->atlas);
    return true;
}
