/* The end of a round: its snapshot, the objects that it names, and its event. */
#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "base/log.h"
#include "build/round.h"

static void offer_pages(struct objects *objects, const struct atlas *old, const struct atlas *new)
{
    size_t old_count = old ? old->page_count : 0;
    size_t new_count = new ? new->page_count : 0;
    for (size_t i = 0; i < MAX(old_count, new_count); i++) {
        if (i < old_count && i < new_count && old->pages[i] == new->pages[i])
            continue;
        if (i < new_count) {
            objects_renew(objects, new->pages[i]->id, new->pages[i], NULL);
            objects_offer_page(objects, new->pages[i]);
        }
        if (i < old_count)
            objects_withdraw(objects, old->pages[i]->id);
    }
}

static void offer_file(void *objects, const char *name, void *old, void *new)
{
    (void)name;
    if (new) {
        objects_renew(objects, ((struct loose_file *)new)->id, NULL, new);
        objects_offer_file(objects, new);
    }
    if (old)
        objects_withdraw(objects, ((struct loose_file *)old)->id);
}

static void count_file(void *context, const char *name, void *old, void *new)
{
    (void)name;
    struct snapshot *snapshot = context;
    if (new)
        snapshot->file_bytes += (int64_t)((struct loose_file *)new)->part->byte_count;
    if (old)
        snapshot->file_bytes -= (int64_t)((struct loose_file *)old)->part->byte_count;
}

static void merge_problem(void *context, const char *key, void *old, void *new)
{
    (void)old;
    struct task *task = context;
    char *full_key = xformat("%s" KEY_JOIN "%s", task->editor->name, key);
    problems_put(&task->round->snapshot->problems, full_key, retain(new));
    free(full_key);
}

static void merge_task(struct task *task, struct event *event)
{
    struct target *target = task->round->target;
    struct snapshot *snapshot = task->round->snapshot;
    struct objects *objects = target->stage->objects;
    const struct editor *editor = task->editor;

    for (size_t i = 0; i < task->patches.count; i++)
        objects_offer_patch(objects, task->patches.items[i].texels);
    offer_pages(objects, task->old_atlas, editor->atlas);
    if (task->change)
        map_set(&event->atlases, editor->name, task->change);
    if (editor->atlas) {
        bool is_changed = task->change || !task->old_atlas;
        editor->atlas->revision = is_changed ? event->revision : task->old_atlas->revision;
        map_set(&snapshot->atlases, editor->name, editor->atlas);
    } else {
        map_remove(&snapshot->atlases, editor->name);
    }

    if (strcmp(editor->name, LOOSE_FILES) == 0) {
        map_diff(snapshot->files, editor->files, offer_file, objects);
        map_diff(snapshot->files, editor->files, count_file, snapshot);
        map_assign(&snapshot->files, editor->files);
    }
    map_diff(task->old_problems, editor->roster.problems, merge_problem, task);
    if (!editor->roster.assets && !editor->roster.problems)
        map_remove(&target->editors, editor->name);
}

/* Takes over both. Gives the second, or NULL if they are equal. */
static json_t *if_different(json_t *before, json_t *now)
{
    if (json_equal(before, now)) {
        json_decref(now);
        now = NULL;
    }
    json_decref(before);
    return now;
}

static json_t *changed_errors(const struct snapshot *old, const struct snapshot *new)
{
    if (old->problems == new->problems && old->project.problems == new->project.problems)
        return NULL;
    return if_different(describe_errors(old), describe_errors(new));
}

static void describe_rest(const struct round *round, struct event *event)
{
    const struct snapshot *old = round->target->snapshot;
    json_t *files = describe_files_change(old->files, round->snapshot->files);
    json_t *errors = changed_errors(old, round->snapshot);
    json_t *profile =
        if_different(describe_profile(&old->profile), describe_profile(&round->snapshot->profile));
    event->concerns_all = errors || profile || json_object_size(files);

    const int64_t microsecond = 1000;
    char *object = json_text(
        json_pack("{so so* so* so* sI}", "files", files, "errors", errors, "profile", profile,
                  "saved", round->saved_at ? json_integer(round->saved_at / microsecond) : NULL,
                  "published", (json_int_t)(clock_wall() / microsecond)));
    event->rest = xstrdup(object + 1);
    free(object);
}

static void record_news(const struct round *round, const struct event *event)
{
    /* A file server's clock may be ahead of ours. */
    int64_t latency = round->saved_at ? MAX(clock_wall() - round->saved_at, 0) : 0;
    if (round->saved_at)
        histogram_add(&round->target->stage->shop->counts.reloads, latency);
    log_debug("%s: revision %zu changes %zu atlases, %.1f ms after the save",
              round->snapshot->profile.name, (size_t)event->revision, map_count(event->atlases),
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
    struct event *event = event_new();
    event->revision = target->stage->revision + 1;
    MAP_EACH (entry, round->tasks)
        merge_task(entry->value, event);
    if (!round->is_first)
        describe_rest(round, event);

    bool is_news = event->atlases || event->concerns_all;
    if (is_news || round->is_first)
        target->stage->revision = snapshot->revision = event->revision;
    if (event->concerns_all || round->is_first)
        snapshot->loose_revision = event->revision;
    channel_publish(target->channel, snapshot, is_news ? event : NULL);
    if (round->is_first)
        log_debug("%s: built, with %zu atlases", snapshot->profile.name,
                  map_count(snapshot->atlases));
    else if (is_news)
        record_news(round, event);

    release(event);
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
    target->stage->shop->may_recall = true;
    MAP_EACH (entry, target->snapshot->atlases)
        offer_pages(target->stage->objects, entry->value, NULL);
    map_diff(target->snapshot->files, NULL, offer_file, target->stage->objects);
}
