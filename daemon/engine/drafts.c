#include "engine/drafts.h"

#include <stdlib.h>

#include "base/clock.h"
#include "engine/planner.h"
#include "engine/round.h"
#include "intake/intake.h"

/* A small project is whole in a moment, unless a file is slow, and a draft would only delay it. */
enum { MOST_FILES_WAITED_FOR = 500 };
#define PATIENCE (500 * MILLISECOND)

/* A shared block. */
struct draft {
    int64_t due_at;
    struct target *target; /* NULL until then. */
    bool has_named;
    struct snapshot *offered; /* The target's, as it was last looked at. */
};

static void draft_clear(void *block)
{
    struct draft *draft = block;
    release(draft->target);
    release(draft->offered);
}

void drafts_init(struct drafts *drafts, struct targets *targets, struct intake *intake)
{
    *drafts =
        (struct drafts){ .targets = targets,
                         .intake = intake,
                         .read_ahead = { .intake = intake, .may_go_into = plan_may_go_into } };
}

void drafts_clear(struct drafts *drafts)
{
    read_ahead_clear(&drafts->read_ahead);
    map_clear(&drafts->by_profile);
}

static char *target_key(const char *profile)
{
    return xformat("%s" KEY_JOIN, profile);
}

/* It starts from an empty snapshot, so that no round is a first, which could not be divided. */
static struct target *start_target(struct drafts *drafts, const struct target *whole)
{
    struct channel *unheard = channel_new();
    struct target *target = target_new(drafts->targets, &whole->profile, unheard);
    release(unheard);
    target->is_draft = true;
    target->snapshot = snapshot_after(NULL);
    target->round_count = 1;
    char *key = target_key(whole->profile.name);
    map_set(&drafts->targets->by_profile, key, target);
    free(key);
    return target;
}

static void end(struct drafts *drafts, const char *profile, const struct draft *draft)
{
    if (draft->target)
        target_retire(draft->target);
    char *key = target_key(profile);
    map_remove(&drafts->targets->by_profile, key);
    free(key);
    map_remove(&drafts->by_profile, profile);
}

/* It has no config until reading ahead has begun. */
static const struct project *project_of(const struct drafts *drafts)
{
    const struct intake *intake = drafts->intake;
    return intake->has_scanned ? &intake->catalog.project : &drafts->read_ahead.catalog.project;
}

static void make_stale(struct target *target, const struct project *project, const char *name,
                       const struct map *atlases)
{
    if (plan_may_go_into(project, name, atlases))
        map_set(&target->stale_names, name, NULL);
}

/* Not while a round is planned, whose names were chosen for the atlases that it had before. */
static void take_wishes(struct drafts *drafts, struct target *target, const struct project *project,
                        const struct map *wishes)
{
    struct map *news = NULL;
    MAP_EACH (entry, target->planning ? NULL : wishes) {
        bool is_read =
            drafts->intake->has_scanned || map_find(drafts->read_ahead.ready, entry->key);
        if (is_read && !map_find(target->only, entry->key)) {
            map_set(&target->only, entry->key, NULL);
            map_set(&news, entry->key, NULL);
        }
    }
    MAP_EACH (entry, news ? project->versions : NULL)
        make_stale(target, project, ((const struct version *)entry->value)->name, news);
    release(news);
}

/* Saves are followed, since work on a file is abandoned only when no target wants it. */
static void take_saves(struct target *target, const struct catalog *catalog)
{
    MAP_EACH (entry, target->only ? catalog->stale_names : NULL) {
        if (map_next(target->assets, entry->key, NULL))
            map_set(&target->stale_names, entry->key, NULL);
        else
            make_stale(target, &catalog->project, entry->key, target->only);
    }
}

/* Without the atlases that have work under way: a save may have overtaken their other frames. */
static void offer(struct draft *draft, struct channel *channel)
{
    struct target *target = draft->target;
    if (target->snapshot == draft->offered)
        return;
    release(draft->offered);
    draft->offered = retain(target->snapshot);
    if (!target->snapshot->atlases)
        return;
    struct snapshot *finished = snapshot_copy(target->snapshot);
    finished->revision = ++target->all->revision;
    MAP_EACH (entry, target->holders)
        map_remove(&finished->atlases, entry->key);
    for (const struct task *task = target->aside; task; task = task->next)
        map_remove(&finished->atlases, task->atlas);
    channel_offer_draft(channel, finished);
    release(finished);
}

/* False if there is more to plan at once. */
static bool plan(struct drafts *drafts, struct target *target, const struct map *wishes)
{
    const struct intake *intake = drafts->intake;
    const struct project *project = project_of(drafts);
    if (!project->config)
        return true;
    if (intake->has_scanned)
        take_saves(target, &intake->catalog);
    take_wishes(drafts, target, project, wishes);
    bool was_planning = target->planning;
    struct map *decodings = NULL;
    bool is_planned = planner_step(target, project, intake->synced, &decodings);
    release(decodings);
    /* Wishes may have come meanwhile. A round that must wait for a builder ends with a report. */
    return is_planned && !(was_planning && target->planning && !target->planning->is_indivisible);
}

static struct draft *draft_for(struct drafts *drafts, const char *profile)
{
    struct draft *draft = map_get(drafts->by_profile, profile);
    if (!draft) {
        draft = shared_new(sizeof *draft, draft_clear);
        size_t file_count =
            map_count(drafts->intake->files) + map_count(intake_first_items(drafts->intake));
        draft->due_at = clock_steady() + (file_count > MOST_FILES_WAITED_FOR ? 0 : PATIENCE);
        map_give(&drafts->by_profile, profile, draft);
    }
    return draft;
}

/* False if the files are not known yet. */
static bool name_atlases(const struct drafts *drafts, struct channel *channel)
{
    const struct project *project = project_of(drafts);
    if (!project->config)
        return false;
    struct map *names = NULL, *atlases = NULL;
    project_list_names(project, "", &names);
    read_ahead_list_names(&drafts->read_ahead, &names);
    MAP_EACH (name, names) {
        struct map *likely =
            source_kind_for(name->key)->is_picture ? plan_likely_atlases(project, name->key) : NULL;
        MAP_EACH (atlas, likely)
            map_set(&atlases, atlas->key, NULL);
        release(likely);
    }
    channel_offer_names(channel, atlases);
    release(atlases);
    release(names);
    return true;
}

static int64_t serve_wishes(struct drafts *drafts, const struct target *whole,
                            const struct map *wishes)
{
    struct draft *draft = draft_for(drafts, whole->profile.name);
    if (draft->due_at > clock_steady())
        return draft->due_at;
    if (!draft->target)
        draft->target = start_target(drafts, whole);
    read_ahead_step(&drafts->read_ahead, wishes);
    if (map_find(wishes, WISH_FOR_NAMES) && !draft->has_named)
        draft->has_named = name_atlases(drafts, whole->channel);
    return plan(drafts, draft->target, wishes) ? NEVER : 0;
}

int64_t drafts_plan(struct drafts *drafts)
{
    if (drafts->intake->has_scanned)
        read_ahead_clear(&drafts->read_ahead);
    int64_t deadline = NEVER;
    struct map *left_over = retain(drafts->by_profile);
    struct map *targets = retain(drafts->targets->by_profile);
    MAP_EACH (entry, targets) {
        const struct target *whole = entry->value;
        struct map *wishes = whole->snapshot ? NULL : channel_wishes(whole->channel);
        if (wishes) {
            int64_t own = serve_wishes(drafts, whole, wishes);
            deadline = MIN(deadline, own);
            map_remove(&left_over, entry->key);
        }
        release(wishes);
    }
    MAP_EACH (entry, left_over) {
        const struct draft *draft = entry->value;
        if (!draft->target || target_is_idle(draft->target))
            end(drafts, entry->key, draft);
        else if (!plan(drafts, draft->target, NULL))
            deadline = 0;
    }
    release(targets);
    release(left_over);
    return deadline;
}

void drafts_offer(struct drafts *drafts)
{
    MAP_EACH (entry, drafts->by_profile) {
        struct draft *draft = entry->value;
        const struct target *whole = map_get(drafts->targets->by_profile, entry->key);
        if (draft->target && whole && !whole->snapshot)
            offer(draft, whole->channel);
    }
}
