/* The end of a round: its snapshot, the objects that it names, and its event. */
#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "base/log.h"
#include "engine/round.h"

static void merge_problem(void *context, const char *key, void *old, void *new)
{
    (void)old;
    struct task *task = context;
    char *full_key = xformat("%s" KEY_JOIN "%s", task->builder->name, key);
    problems_put(&task->round->snapshot->problems, full_key, retain(new));
    free(full_key);
}

static void merge_task(struct task *task, struct map **changes)
{
    struct target *target = task->round->target;
    struct snapshot *snapshot = task->round->snapshot;
    const struct atlas_builder *builder = task->builder;
    if (task->change)
        map_set(changes, builder->name, task->change);
    if (builder->atlas)
        map_set(&snapshot->atlases, builder->name, builder->atlas);
    else
        map_remove(&snapshot->atlases, builder->name);
    if (strcmp(builder->name, LOOSE_FILES) == 0)
        map_assign(&snapshot->files, builder->files);
    map_diff(task->old_problems, builder->names.problems, merge_problem, task);
    if (!builder->names.assets && !builder->names.problems)
        map_remove(&target->builders, builder->name);
}

static void record_news(const struct round *round, const struct map *changes)
{
    /* A file server's clock may be ahead of ours. */
    int64_t latency = round->saved_at ? MAX(clock_wall() - round->saved_at, 0) : 0;
    if (round->saved_at)
        histogram_add(&round->target->stage->workers->counts.reloads, latency);
    log_debug("%s: revision %zu changes %zu atlases, %.1f ms after the save",
              round->snapshot->profile.name, (size_t)round->snapshot->revision, map_count(changes),
              (double)latency / MILLISECOND);
}

/* Old pixels are seldom asked for again, and the next save is quicker in their memory than in new.
 */
static void unload_if_replaced(void *stage, const char *name, void *old_asset, void *new_asset)
{
    (void)new_asset;
    if (!old_asset)
        return;
    struct rendition *old = ((struct asset *)old_asset)->rendition;
    MAP_EACH (entry, ((struct stage *)stage)->targets) {
        const struct snapshot *snapshot = ((struct target *)entry->value)->snapshot;
        const struct asset *current = snapshot ? map_get(snapshot->assets, name) : NULL;
        if (current && (current->rendition == old || current->rendition->has_failed))
            return;
    }
    rendition_unload(old);
}

void round_publish(struct round *round)
{
    struct target *target = round->target;
    struct snapshot *snapshot = round->snapshot;
    struct map *changes = NULL;
    MAP_EACH (entry, round->tasks)
        merge_task(entry->value, &changes);
    struct publication publication = { target->snapshot, snapshot, changes,
                                       target->stage->revision + 1, round->saved_at };
    bool is_news = publish(target->stage->objects, target->channel, &publication);
    target->stage->revision += is_news;
    if (round->is_first)
        log_debug("%s: built, with %zu atlases", snapshot->profile.name,
                  map_count(snapshot->atlases));
    else if (is_news)
        record_news(round, changes);

    release(changes);
    struct snapshot *old = target->snapshot;
    target->snapshot = retain(snapshot);
    if (old)
        map_diff(old->assets, snapshot->assets, unload_if_replaced, target->stage);
    release(old);
    target->synced = round->sync;
}

void target_retire(struct target *target)
{
    if (!target->snapshot)
        return;
    target->stage->renderer->may_recall = true;
    publish_end(target->stage->objects, target->snapshot);
}
