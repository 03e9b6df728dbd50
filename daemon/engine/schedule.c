#include "engine/schedule.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <utlist.h>

#include "base/clock.h"
#include "engine/round.h"

enum { LARGEST_URGENT_ROUND = 32 };

/* How long what is ready waits for the rest of its round, in order to be one revision with it. */
#define URGENT_PATIENCE (100 * MILLISECOND)
#define BULK_PATIENCE (2 * SECOND)

static int compare_ages(const struct task *a, const struct task *b)
{
    return (a->age > b->age) - (a->age < b->age);
}

static void end_if_reported(struct round *round)
{
    if (round->unreported)
        return;
    struct target *target = round->target;
    /* Only the first round can give the first snapshot. */
    bool may_publish = target->snapshot || round == target->rounds;
    if (may_publish && !target->all->workers->are_stopping)
        round_publish(round);
    DL_DELETE(target->rounds, round);
    round_free(round);
}

static void leave_round(struct task *task)
{
    struct round *round = task->round;
    task->origin = round->origin;
    task->round = NULL;
    retain(task);
    DL_INSERT_INORDER(task->target->aside, task, compare_ages);
    map_remove(&round->tasks, task->atlas);
    round->unreported--;
}

/* Sets aside those of its tasks that are still rendering: all, or the one for this atlas. */
static void cut_short(struct round *round, const char *atlas)
{
    struct map *tasks = retain(round->tasks);
    MAP_EACH (entry, tasks)
        if ((!atlas || strcmp(entry->key, atlas) == 0) && task_give_up_builder(entry->value))
            leave_round(entry->value);
    release(tasks);
    end_if_reported(round);
}

/* Work that will never be published is made up for by later work, so a sync must wait for that. */
static void hold_sync_back(struct target *target, uint64_t synced)
{
    if (target->planning)
        target->planning->origin.synced = MIN(target->planning->origin.synced, synced);
    for (struct round *round = target->rounds; round; round = round->next)
        round->origin.synced = MIN(round->origin.synced, synced);
    for (struct task *task = target->aside; task; task = task->next)
        task->origin.synced = MIN(task->origin.synced, synced);
}

/* What a task says of an asset makes void what older ones say of it. */
static void supersede_older(const struct task *task, struct origin *origin)
{
    for (struct task *old = task->target->aside; old && old->age < task->age; old = old->next) {
        size_t count = map_count(old->edit.assets);
        MAP_EACH (entry, strcmp(old->atlas, task->atlas) == 0 ? task->edit.assets : NULL)
            map_remove(&old->edit.assets, entry->key);
        if (map_count(old->edit.assets) < count)
            origin->synced = MIN(origin->synced, old->origin.synced);
    }
}

static void task_reported(void *subject)
{
    struct task *task = subject;
    struct round *round = task->round;
    task->has_reported = true;
    bool has_abandoned_some = false;
    MAP_EACH (entry, task->edit.assets)
        has_abandoned_some |=
            entry->value && ((struct asset *)entry->value)->rendition->was_abandoned;
    if (has_abandoned_some)
        hold_sync_back(task->target, round ? round->origin.synced : task->origin.synced);
    if (!round)
        return;
    /* One that took over from tasks that were aside has superseded what they did, and no more. */
    if (!round->is_resumed)
        supersede_older(task, &round->origin);
    round->unreported--;
    end_if_reported(round);
}

/* A shared block: a task on its way to a pool. */
struct submission {
    struct task *task;
    struct pool *pool;
};

/* How long what is ready waits. Someone is waiting for each atlas of a draft. */
static int64_t patience_of(const struct round *round, bool is_urgent)
{
    return round->target->is_draft ? 0 : is_urgent ? URGENT_PATIENCE : BULK_PATIENCE;
}

/* A draft's tasks each go to the front, so the smallest comes last. */
static char *submission_key(const struct task *task, const struct round *round)
{
    uint64_t rank = round->target->is_draft ? UINT32_MAX - task->job.steps : 0;
    return xformat("%010" PRIu64 "%s" KEY_JOIN "%s" KEY_JOIN "%" PRIu64, rank, task->atlas,
                   round->profile.name, task->age);
}

/* In the order of atlas names and not of profiles, so that an atlas is done with, and its pixels
 * can go, before the next one is decoded. */
static void launch(struct round *round, struct map **submissions)
{
    struct target *target = round->target;
    const struct workers *workers = target->all->workers;
    bool is_urgent = round->asset_count <= LARGEST_URGENT_ROUND;
    bool is_behind_first = !target->snapshot && target->rounds;
    if (!round->is_indivisible)
        round->overdue_at = clock_steady() + patience_of(round, is_urgent);
    round->unreported = map_count(round->tasks);
    DL_APPEND(target->rounds, round);

    struct map *tasks = retain(round->tasks);
    MAP_EACH (entry, tasks) {
        struct task *task = entry->value;
        task->report = (struct report){ .deliver = task_reported, .subject = task };
        if (is_behind_first || map_find(target->holders, task->atlas)) {
            task->state = TASK_ASIDE;
            leave_round(task);
        } else {
            task_take_builder(task);
        }
        struct submission submission = { task, is_urgent ? workers->urgent : workers->bulk };
        char *key = submission_key(task, round);
        map_give(submissions, key, shared_copy(&submission, sizeof submission));
        free(key);
    }
    release(tasks);
    end_if_reported(round);
}

/* Takes the builder from a task that is still rendering, or hurries the round of one that is done.
 */
static bool free_builder(struct target *target, const char *atlas)
{
    const struct task *holder = map_get(target->holders, atlas);
    if (holder && !holder->round->is_indivisible)
        cut_short(holder->round, holder->has_reported ? NULL : atlas);
    return !map_find(target->holders, atlas);
}

static void take_over(struct round *round, struct task *rendered)
{
    struct task *task = round_task(round, rendered->atlas);
    task->state = TASK_ARRANGING;
    MAP_EACH (entry, rendered->edit.assets)
        map_set(&task->edit.assets, entry->key, entry->value);
    round->asset_count += map_count(rendered->edit.assets);

    struct origin *origin = &round->origin;
    origin->synced = MIN(origin->synced, rendered->origin.synced);
    if (rendered->origin.saved_at &&
        (!origin->saved_at || rendered->origin.saved_at < origin->saved_at))
        origin->saved_at = rendered->origin.saved_at;
    supersede_older(rendered, origin);
    DL_DELETE(round->target->aside, rendered);
    release(rendered);
}

static void resume(struct target *target, struct map **submissions)
{
    struct round *round = NULL;
    for (struct task *task = target->aside, *next; task; task = next) {
        bool can_go_on = task->has_reported && free_builder(target, task->atlas);
        next = task->next;
        if (!can_go_on)
            continue;
        round = round ? round : round_new(target, task->origin);
        round->is_resumed = true;
        take_over(round, task);
    }
    if (round)
        launch(round, submissions);
}

static bool can_launch(const struct round *round)
{
    struct target *target = round->target;
    if (target->all->workers->are_stopping)
        return true;
    bool can = !round->names;
    bool is_behind_first = !target->snapshot && target->rounds;
    MAP_EACH (entry, can && round->is_indivisible ? round->tasks : NULL)
        can = can && !is_behind_first && free_builder(target, entry->key);
    return can;
}

static int64_t step(struct target *target, struct map **submissions)
{
    int64_t now = clock_steady();
    for (struct round *round = target->rounds, *next; round; round = next) {
        next = round->next;
        /* Where nothing is ready, nothing waits. */
        if (round->overdue_at <= now && round->unreported < map_count(round->tasks))
            cut_short(round, NULL);
    }
    if (target->snapshot && !target->all->workers->are_stopping)
        resume(target, submissions);
    struct round *planned = target->planning;
    if (planned && can_launch(planned)) {
        target->planning = NULL;
        launch(planned, submissions);
    }

    int64_t deadline = NEVER;
    for (const struct round *round = target->rounds; round; round = round->next)
        if (round->overdue_at > now && map_count(round->tasks) > 1)
            deadline = MIN(deadline, round->overdue_at);
    return deadline;
}

int64_t schedule_step(struct targets *all)
{
    struct map *submissions = NULL;
    int64_t deadline = NEVER;
    MAP_EACH (entry, all->by_profile) {
        int64_t own = step(entry->value, &submissions);
        deadline = MIN(deadline, own);
    }
    MAP_EACH (entry, submissions) {
        const struct submission *submission = entry->value;
        struct task *task = submission->task;
        bool cuts_in = task->target->is_draft && submission->pool == all->workers->bulk;
        (cuts_in ? pool_cut_in : pool_submit)(submission->pool, &task->job);
    }
    release(submissions);
    return deadline;
}

uint64_t schedule_synced(const struct target *target)
{
    uint64_t synced = target->planning ? target->planning->origin.synced : target->planned_sync;
    for (const struct round *round = target->rounds; round; round = round->next)
        synced = MIN(synced, round->origin.synced);
    for (const struct task *task = target->aside; task; task = task->next)
        synced = MIN(synced, task->origin.synced);
    return synced;
}

void schedule_drop_all(struct targets *all)
{
    MAP_EACH (entry, all->by_profile) {
        struct target *target = entry->value;
        while (target->aside) {
            struct task *task = target->aside;
            DL_DELETE(target->aside, task);
            release(task);
        }
    }
}
