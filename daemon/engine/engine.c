#include "engine/engine.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "base/log.h"
#include "engine/drafts.h"
#include "engine/planner.h"
#include "engine/schedule.h"
#include "engine/store_upkeep.h"
#include "engine/watches.h"
#include "os/process.h"

/* For the rest of a turn, which is brief unless a disk hangs. */
#define STATE_PATIENCE SECOND

struct engine {
    struct engine_options options;
    struct store *store;
    struct workers workers;
    struct art_files art_files;
    struct renderer renderer;
    struct watches watches;
    struct intake intake;
    struct targets targets;
    struct drafts drafts;
    int64_t deadline;

    struct store_upkeep upkeep;
    struct live_profiles live;
    struct map *profiles; /* As the targets were last matched to them. */

    uint64_t sync_started;
    struct map *problem_sources; /* The maps that the state's problems were collected from. */

    struct lock lock;
    uint64_t sync_asked, sync_done;
    struct waitlist sync_waiters;
    struct engine_state *state;
    struct condition has_new_state;
};

static void state_clear(void *block)
{
    struct engine_state *state = block;
    release(state->config);
    free(state->config_path);
    free(state->polling_reason);
    release(state->problems);
    release(state->snapshots);
}

static void follow_config(struct engine *engine, const struct config *config)
{
    int64_t memory = config->memory_budget;
    objects_set_budget(engine->targets.objects, memory / 8);
    renderer_set_budget(&engine->renderer, memory, engine->options.mode != ENGINE_BUILD);
    store_set_budget(engine->store, config->store_budget);
    if (engine->options.mode == ENGINE_SERVE)
        live_profiles_warm(&engine->live, config);
    workers_wake_owner(&engine->workers);
}

struct engine *engine_open(const struct engine_options *options, struct error *err)
{
    struct engine *engine = xcalloc(1, sizeof *engine);
    bool is_live = options->mode != ENGINE_BUILD;
    engine->store = store_open(options->store, err);
    if (!engine->store || !workers_start(&engine->workers, options->jobs, is_live, err)) {
        store_close(engine->store);
        free(engine);
        return NULL;
    }
    engine->options = *options;
    engine->watches = (struct watches){ .options = &engine->options, .intake = &engine->intake };
    art_files_init(&engine->art_files, engine->store, is_live);
    renderer_init(&engine->renderer, &engine->workers, store_index(engine->store));
    engine->targets = (struct targets){ .workers = &engine->workers,
                                        .renderer = &engine->renderer,
                                        .is_serving = options->mode == ENGINE_SERVE,
                                        .objects = objects_new(&engine->workers, engine->store,
                                                               options->mode == ENGINE_SERVE),
                                        .early = options->early };
    lock_init(&engine->lock, RANK_ENGINE);
    condition_init(&engine->has_new_state);
    intake_init(&engine->intake, &engine->workers, &engine->art_files, options->roots,
                options->root_count, options->config_path, options->config);
    drafts_init(&engine->drafts, &engine->targets, &engine->intake);
    upkeep_init(&engine->upkeep, &engine->workers, &engine->art_files, options->store);
    live_profiles_init(&engine->live);
    engine->state = shared_new(sizeof *engine->state, state_clear);
    engine->state->config = retain(options->config);
    follow_config(engine, options->config);

    random_fill(&engine->targets.run, sizeof engine->targets.run);
    return engine;
}

static void stop_and_save(struct engine *engine)
{
    if (engine->options.mode != ENGINE_BUILD)
        objects_store_pages(engine->targets.objects);
    engine->workers.are_stopping = true;
    schedule_step(&engine->targets);
    workers_stop(&engine->workers);
    schedule_drop_all(&engine->targets);
    watches_close(&engine->watches);
    upkeep_close(&engine->upkeep, engine->intake.has_scanned,
                 objects_take_news(engine->targets.objects));
}

void engine_abandon(struct engine *engine)
{
    stop_and_save(engine);
    store_close(engine->store);
}

void engine_close(struct engine *engine)
{
    stop_and_save(engine);
    waitlist_wake(&engine->sync_waiters);
    drafts_clear(&engine->drafts);
    intake_clear(&engine->intake);
    objects_free(engine->targets.objects);
    release(engine->targets.by_profile);
    release(engine->problem_sources);
    release(engine->profiles);
    live_profiles_clear(&engine->live);
    release(engine->state);
    renderer_clear(&engine->renderer);
    art_files_clear(&engine->art_files);
    workers_clear(&engine->workers);
    store_close(engine->store);
    condition_destroy(&engine->has_new_state);
    lock_destroy(&engine->lock);
    free(engine);
}

static void scan_or_recall(void *context, size_t step)
{
    struct engine *engine = context;
    if (step == 0)
        watches_open(&engine->watches);
    else
        intake_recall(&engine->intake);
}

/* The two take about as long, and are most of a start that finds nothing changed. The scan is this
 * thread's, since Windows brings news through the thread that asked, and a sync must find it. */
static void scan_and_recall(struct engine *engine)
{
    pool_share(engine->workers.urgent, 2, scan_or_recall, engine);
    upkeep_recall(&engine->upkeep, engine->intake.remembered);
    engine->renderer.may_recall = engine->intake.remembered != NULL;
}

void engine_move_config(struct engine *engine, const char *path)
{
    watches_move_config(&engine->watches, path);
}

const char *engine_config_path(const struct engine *engine)
{
    return engine->intake.config_path;
}

/* An evicted profile's target goes once it is idle, and until then holds up a new one. */
static void match_targets(struct engine *engine)
{
    struct map *profiles = live_profiles_list(&engine->live);
    struct map *targets = profiles == engine->profiles ? NULL : retain(engine->targets.by_profile);
    bool is_matched = true;
    MAP_EACH (entry, targets) {
        struct target *target = entry->value;
        const struct live_profile *one = map_get(profiles, entry->key);
        if (target->is_draft || (one && one->channel == target->channel))
            continue;
        is_matched = is_matched && target_is_idle(target);
        if (target_is_idle(target)) {
            target_retire(target);
            map_remove(&engine->targets.by_profile, entry->key);
        }
    }
    MAP_EACH (entry, profiles == engine->profiles ? NULL : profiles) {
        const struct live_profile *one = entry->value;
        if (!map_find(engine->targets.by_profile, entry->key))
            map_give(&engine->targets.by_profile, entry->key,
                     target_new(&engine->targets, &one->profile, one->channel));
    }
    if (is_matched)
        map_assign(&engine->profiles, profiles);
    release(targets);
    release(profiles);
}

static void take_requests(struct engine *engine)
{
    lock_take(&engine->lock);
    uint64_t sync = engine->sync_asked;
    lock_drop(&engine->lock);
    match_targets(engine);

    if (sync > engine->sync_started) {
        watches_catch_up(&engine->watches);
        intake_sync(&engine->intake, engine->sync_started = sync);
    }
}

static void plan_drafts(struct engine *engine)
{
    int64_t due = drafts_plan(&engine->drafts);
    engine->deadline = MIN(engine->deadline, due);
}

static void launch_rounds(struct engine *engine)
{
    int64_t due = schedule_step(&engine->targets);
    engine->deadline = MIN(engine->deadline, due);
    drafts_offer(&engine->drafts);
}

static void run_rounds(struct engine *engine)
{
    struct intake *intake = &engine->intake;
    struct map *decodings = NULL;
    if (atomic_exchange(&engine->renderer.must_replan, false))
        project_list_names(&intake->catalog.project, "", &intake->catalog.stale_names);
    plan_drafts(engine);
    MAP_EACH (entry, engine->targets.by_profile) {
        struct target *target = entry->value;
        if (target->is_draft)
            continue;
        MAP_EACH (name, intake->catalog.stale_names)
            map_set(&target->stale_names, name->key, NULL);
        if (!target->saved_at)
            target->saved_at = intake->saved_at;
        if (!planner_step(target, &intake->catalog.project, intake->synced, &decodings))
            engine->deadline = 0;
    }
    map_clear(&intake->catalog.stale_names);
    intake->saved_at = 0;
    release(decodings);
    launch_rounds(engine);
    /* Names may have gone stale while a round was waiting to be launched. */
    MAP_EACH (entry, engine->targets.by_profile) {
        const struct target *target = entry->value;
        if (!target->planning && (target->stale_names || target->planned_sync < intake->synced ||
                                  target->project.edits != intake->catalog.project.edits ||
                                  target->project.problems != intake->catalog.project.problems))
            engine->deadline = 0;
    }
}

static uint64_t last_published_sync(const struct engine *engine)
{
    uint64_t sync = engine->intake.synced;
    MAP_EACH (entry, engine->targets.by_profile)
        sync = MIN(sync, schedule_synced(entry->value));
    return sync;
}

static void end_syncs(struct engine *engine, uint64_t done)
{
    lock_take(&engine->lock);
    bool is_news = done > engine->sync_done;
    engine->sync_done = done;
    lock_drop(&engine->lock);
    if (is_news)
        waitlist_wake(&engine->sync_waiters);
}

static void note_difference(void *differs, const char *key, void *old, void *new)
{
    (void)key, (void)old, (void)new;
    *(bool *)differs = true;
}

static struct map *current_problems(struct engine *engine)
{
    struct map *sources = NULL;
    map_set(&sources, KEY_JOIN "project",
            engine->intake.is_partial ? map_get(engine->problem_sources, KEY_JOIN "project")
                                      : engine->intake.catalog.project.problems);
    map_set(&sources, KEY_JOIN "store", engine->upkeep.problems);
    MAP_EACH (entry, engine->upkeep.latest.snapshots)
        map_set(&sources, entry->key, ((struct snapshot *)entry->value)->problems);
    bool has_changed = false;
    map_diff(engine->problem_sources, sources, note_difference, &has_changed);
    release(engine->problem_sources);
    engine->problem_sources = sources;
    if (!has_changed)
        return retain(engine->state->problems);

    struct map *problems = NULL;
    MAP_EACH (entry, sources)
        problems_collect(&problems, entry->value);
    MAP_EACH (entry, problems)
        if (engine->options.mode == ENGINE_SERVE && !map_find(engine->state->problems, entry->key))
            problem_log(entry->value);
    return problems;
}

/* While the catalog is partial, the config and problems of the last whole one stand. */
static void summarize(struct engine *engine)
{
    struct config *config =
        engine->intake.is_partial ? engine->state->config : engine->intake.catalog.project.config;
    const char *reason = watch_polling_reason(engine->watches.each[ART_WATCH]);
    const char *config_path = engine->intake.config_path;
    struct engine_state *state = shared_new(sizeof *state, state_clear);
    *state = (struct engine_state){ .config = retain(config),
                                    .config_path = map_find(engine->intake.files, config_path)
                                                       ? xstrdup(config_path)
                                                       : NULL,
                                    .is_idle = engine_is_idle(engine),
                                    .file_count = map_count(engine->intake.files),
                                    .polling_reason = reason ? xstrdup(reason) : NULL,
                                    .problems = current_problems(engine),
                                    .snapshots = retain(engine->upkeep.latest.snapshots),
                                    .publications = engine->targets.publications,
                                    .evictions = engine->live.evictions,
                                    .is_checking_store = engine->upkeep.scrubber.is_running };
    lock_take(&engine->lock);
    struct engine_state *old = engine->state;
    engine->state = state;
    condition_broadcast(&engine->has_new_state);
    lock_drop(&engine->lock);
    release(old);
}

void engine_turn(struct engine *engine, int64_t deadline)
{
    assert(workers_is_owner(&engine->workers));
    if (engine->watches.each[ART_WATCH])
        watches_wait(&engine->watches, &engine->workers, MIN(deadline, engine->deadline));
    else
        scan_and_recall(engine);
    int64_t eviction = live_profiles_evict(&engine->live, engine->state->config->idle_profile_time);
    watches_set_unattended(&engine->watches, !live_profiles_have_users(&engine->live));
    take_requests(engine);
    engine->deadline = intake_step(&engine->intake);
    if (!engine->intake.has_scanned) {
        plan_drafts(engine);
        launch_rounds(engine);
        return;
    }
    if (engine->intake.is_partial) {
        /* Rounds that were under way are published all the same. */
        upkeep_note(&engine->upkeep, engine->upkeep.latest.files, engine->targets.by_profile,
                    false);
        summarize(engine);
        return;
    }
    if (engine->intake.catalog.project.config != engine->state->config)
        follow_config(engine, engine->intake.catalog.project.config);
    run_rounds(engine);

    if (engine->intake.has_withdrawn && engine_is_idle(engine)) {
        engine->intake.has_withdrawn = false;
        objects_forget_removed(engine->targets.objects);
    }
    int64_t expiry;
    bool has_expired = objects_tend(engine->targets.objects, &expiry);
    upkeep_note(&engine->upkeep, engine->intake.files, engine->targets.by_profile,
                objects_take_news(engine->targets.objects) || has_expired);
    /* A one-off build that finds nothing to do saves only when it closes. */
    bool may_save = engine->options.mode != ENGINE_BUILD || engine->targets.by_profile;
    int64_t save = may_save ? upkeep_step(&engine->upkeep, last_published_sync(engine)) : NEVER;
    summarize(engine);
    end_syncs(engine, engine->upkeep.sync_saved);
    engine->deadline = MIN(MIN(engine->deadline, eviction), MIN(expiry, save));
}

bool engine_is_idle(struct engine *engine)
{
    struct map *profiles = live_profiles_list(&engine->live);
    bool is_idle = profiles == engine->profiles && intake_is_idle(&engine->intake);
    release(profiles);
    MAP_EACH (entry, engine->targets.by_profile)
        is_idle = is_idle && target_is_idle(entry->value) &&
                  !((struct target *)entry->value)->stale_names;
    return is_idle;
}

void engine_drop_frames(struct engine *engine)
{
    assert(engine->options.mode == ENGINE_BUILD);
    while (engine->upkeep.saver.is_running)
        engine_turn(engine, NEVER);
    MAP_EACH (entry, engine->targets.by_profile) {
        struct target *target = entry->value;
        map_clear(&target->assets);
        map_clear(&target->builders);
        snapshot_drop_frames(target->snapshot);
    }
}

struct digest engine_fingerprint(const struct engine *engine)
{
    struct digest fingerprint = engine->intake.catalog.project.config->digest;
    digest_mix_number(&fingerprint, PIPELINE_VERSION);
    for (size_t i = 0; i < engine->options.root_count; i++)
        digest_mix_text(&fingerprint, engine->options.roots[i]);
    MAP_EACH (entry, engine->intake.files) {
        digest_mix_text(&fingerprint, entry->key);
        digest_mix(&fingerprint, ((struct art_file *)entry->value)->row.content);
    }
    return fingerprint;
}

const struct engine_options *engine_options(const struct engine *engine)
{
    return &engine->options;
}

struct store *engine_store(struct engine *engine)
{
    return engine->store;
}

struct workers *engine_workers(struct engine *engine)
{
    return &engine->workers;
}

struct objects *engine_objects(struct engine *engine)
{
    return engine->targets.objects;
}

struct engine_state *engine_state(struct engine *engine)
{
    lock_take(&engine->lock);
    struct engine_state *state = retain(engine->state);
    lock_drop(&engine->lock);
    return state;
}

struct engine_state *engine_await_state(struct engine *engine)
{
    uint64_t publications = engine->targets.publications;
    int64_t deadline = clock_steady() + STATE_PATIENCE;
    lock_take(&engine->lock);
    while (engine->state->publications < publications && clock_steady() < deadline)
        condition_wait(&engine->has_new_state, &engine->lock, clock_until(deadline));
    lock_drop(&engine->lock);
    return engine_state(engine);
}

struct revision engine_revision(const struct engine *engine)
{
    return (struct revision){ engine->targets.run, engine->targets.revision };
}

struct channel *engine_channel(struct engine *engine, const struct profile *profile,
                               struct error *err)
{
    bool is_new;
    struct channel *channel = live_profiles_enter(&engine->live, profile, &is_new, err);
    if (is_new)
        workers_wake_owner(&engine->workers);
    return channel;
}

uint64_t engine_start_sync(struct engine *engine)
{
    lock_take(&engine->lock);
    uint64_t sync = ++engine->sync_asked;
    lock_drop(&engine->lock);
    workers_wake_owner(&engine->workers);
    return sync;
}

bool engine_has_synced(struct engine *engine, uint64_t sync, struct waiter *waiter)
{
    lock_take(&engine->lock);
    bool is_done = engine->sync_done >= sync;
    if (!is_done)
        waitlist_add(&engine->sync_waiters, waiter);
    lock_drop(&engine->lock);
    return is_done;
}
