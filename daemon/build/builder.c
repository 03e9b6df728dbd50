#include "build/builder.h"

#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>

#include "base/clock.h"
#include "base/log.h"
#include "base/path.h"
#include "build/intake.h"
#include "build/keeper.h"
#include "project/names.h"

enum { ART_WATCH, CONFIG_WATCH, SEARCH_WATCH, WATCH_COUNT };

struct builder {
    struct builder_options options;
    const char **excluded;
    size_t excluded_count;
    struct workshop shop;
    char *config_folder;
    char *found_config; /* Where the last search moved the config to, or NULL. */
    bool must_search;
    struct watch *watches[WATCH_COUNT];
    struct intake intake;
    struct stage stage;
    int64_t deadline;

    struct keeper keeper;
    struct tenancy tenancy;
    struct map *tenants; /* As the targets were last matched to them. */

    uint64_t sync_started;
    struct map *problem_sources; /* The maps that the summary's problems were collected from. */

    pthread_mutex_t lock;
    uint64_t sync_asked, sync_done;
    struct waitlist sync_waiters;
    struct summary *summary;
};

static void summary_clear(void *block)
{
    struct summary *summary = block;
    release(summary->config);
    free(summary->config_path);
    free(summary->polling_reason);
    release(summary->problems);
    release(summary->snapshots);
}

static void follow_config(struct builder *builder, const struct config *config)
{
    workshop_set_budgets(&builder->shop, config->memory_budget, config->store_budget);
    if (builder->shop.is_serving)
        tenancy_warm(&builder->tenancy, config);
    workshop_wake(&builder->shop);
}

struct builder *builder_open(const struct builder_options *options, struct error *err)
{
    struct builder *builder = xcalloc(1, sizeof *builder);
    if (!workshop_open(&builder->shop, options->store, options->mode != WATCH_ONCE, err)) {
        free(builder);
        return NULL;
    }
    builder->options = *options;
    builder->shop.is_serving = !options->out;
    pthread_mutex_init(&builder->lock, NULL);
    intake_init(&builder->intake, &builder->shop, options->roots, options->config_path,
                options->config);
    keeper_init(&builder->keeper, &builder->shop, options->store);
    tenancy_init(&builder->tenancy);
    builder->summary = shared_new(sizeof *builder->summary, summary_clear);
    builder->summary->config = retain(options->config);
    follow_config(builder, options->config);

    builder->stage.shop = &builder->shop;
    builder->stage.objects = objects_new(&builder->shop);
    builder->stage.early = options->early;
    getentropy(&builder->stage.run, sizeof builder->stage.run);
    return builder;
}

static void stop_and_save(struct builder *builder)
{
    for (int i = 0; i < WATCH_COUNT; i++)
        watch_close(builder->watches[i]);
    free(builder->excluded);
    free(builder->config_folder);
    if (builder->shop.is_live)
        objects_store_pages(builder->stage.objects);
    builder->shop.is_closing = true;
    stage_launch(&builder->stage);
    workshop_stop(&builder->shop);
    free(builder->found_config);
    keeper_close(&builder->keeper, builder->intake.has_scanned);
}

void builder_abandon(struct builder *builder)
{
    stop_and_save(builder);
    workshop_close(&builder->shop);
}

void builder_close(struct builder *builder)
{
    stop_and_save(builder);
    waitlist_wake(&builder->sync_waiters);
    intake_clear(&builder->intake);
    objects_free(builder->stage.objects);
    release(builder->stage.targets);
    release(builder->problem_sources);
    release(builder->tenants);
    tenancy_clear(&builder->tenancy);
    release(builder->summary);
    workshop_close(&builder->shop);
    pthread_mutex_destroy(&builder->lock);
    free(builder);
}

static bool ignores_folders(const char *name, bool is_folder)
{
    (void)name;
    return is_folder;
}

static void watch_config(struct builder *builder)
{
    const char *path = builder->intake.config_path;
    const char *name = path_name(path);
    builder->config_folder = xformat("%.*s", (int)MAX(name - path - 1, 1), path);
    builder->watches[CONFIG_WATCH] =
        watch_open(&(struct watch_options){ .mode = builder->options.mode,
                                            .roots = (const char *const *)&builder->config_folder,
                                            .root_count = 1,
                                            .ignores = ignores_folders,
                                            .only = name,
                                            .report = intake_note_config,
                                            .context = &builder->intake });
}

static void note_candidate(void *builder, const struct sighting *sighting)
{
    (void)sighting;
    ((struct builder *)builder)->must_search = true;
}

static void watch_config_folders(struct builder *builder)
{
    const struct builder_options *options = &builder->options;
    builder->watches[SEARCH_WATCH] = watch_open(&(struct watch_options){
        .mode = options->mode,
        .roots = (const char *const *)options->config_folders.items,
        .root_count = options->mode == WATCH_ONCE ? 0 : options->config_folders.count,
        .ignores = ignores_folders,
        .only = CONFIG_NAME,
        .skips_outer = true,
        .report = note_candidate,
        .context = builder });
}

static void search_for_config(struct builder *builder)
{
    if (!builder->must_search)
        return;
    builder->must_search = false;
    const struct texts *folders = &builder->options.config_folders;
    size_t first = 0;
    while (first < folders->count && !folder_has(folders->items[first], CONFIG_NAME))
        first++;
    if (first == folders->count)
        return;
    char *name = xformat("%s/" CONFIG_NAME, folders->items[first]);
    char *path = path_absolute(name);
    free(name);
    if (strcmp(path, builder->intake.config_path) == 0) {
        free(path);
        return;
    }
    log_info("the config is now %s", path);
    builder_move_config(builder, path);
    free(builder->found_config);
    builder->found_config = path;
}

static void start_watching(struct builder *builder)
{
    const struct builder_options *options = &builder->options;
    ARRAY_PUSH(builder->excluded, builder->excluded_count, options->store);
    if (options->out)
        ARRAY_PUSH(builder->excluded, builder->excluded_count, options->out);
    for (size_t i = 0; i < options->own_file_count; i++)
        ARRAY_PUSH(builder->excluded, builder->excluded_count, options->own_files[i]);
    builder->watches[ART_WATCH] =
        watch_open(&(struct watch_options){ .mode = options->mode,
                                            .roots = options->roots,
                                            .root_count = options->root_count,
                                            .excluded = builder->excluded,
                                            .excluded_count = builder->excluded_count,
                                            .ignores = name_is_ignored,
                                            .is_fleeting = name_may_be_temporary,
                                            .marker = BUILT_LIST,
                                            .report = intake_note,
                                            .context = &builder->intake });
    watch_config(builder);
    watch_config_folders(builder);
}

static void scan_or_recall(void *context, size_t step)
{
    struct builder *builder = context;
    if (step == 0)
        start_watching(builder);
    else
        intake_recall(&builder->intake);
}

/* The two take about as long, and are most of a start that finds nothing changed. */
static void scan_and_recall(struct builder *builder)
{
    pool_share(builder->shop.urgent, 2, scan_or_recall, builder);
    keeper_recall(&builder->keeper, builder->intake.remembered);
}

void builder_move_config(struct builder *builder, const char *path)
{
    intake_move_config(&builder->intake, path);
    if (!builder->watches[CONFIG_WATCH])
        return;
    watch_close(builder->watches[CONFIG_WATCH]);
    free(builder->config_folder);
    watch_config(builder);
}

const char *builder_config_path(const struct builder *builder)
{
    return builder->intake.config_path;
}

static void wait_for_news(struct builder *builder, int64_t deadline)
{
    struct pollfd sources[WATCH_COUNT + 1] = { [WATCH_COUNT] = { builder->shop.wake_fd, POLLIN,
                                                                 0 } };
    deadline = MIN(deadline, builder->deadline);
    for (int i = 0; i < WATCH_COUNT; i++) {
        sources[i] = (struct pollfd){ watch_fd(builder->watches[i]), POLLIN, 0 };
        deadline = MIN(deadline, watch_deadline(builder->watches[i]));
    }
    int64_t left = MAX(deadline - clock_steady(), 0);
    struct timespec timeout = { left / SECOND, left % SECOND };
    ppoll(sources, ARRAY_LEN(sources), deadline == NEVER ? NULL : &timeout, NULL);

    if (sources[WATCH_COUNT].revents)
        workshop_deliver(&builder->shop);
    for (int i = 0; i < WATCH_COUNT; i++)
        if (sources[i].revents || watch_deadline(builder->watches[i]) <= clock_steady())
            watch_read(builder->watches[i]);
}

/* An evicted profile's target goes once its round is over, and until then holds up a new one. */
static void match_targets(struct builder *builder)
{
    struct map *tenants = tenancy_list(&builder->tenancy);
    struct map *targets = tenants == builder->tenants ? NULL : retain(builder->stage.targets);
    bool is_matched = true;
    MAP_EACH (entry, targets) {
        struct target *target = entry->value;
        const struct tenant *tenant = map_get(tenants, entry->key);
        if (tenant && tenant->channel == target->channel)
            continue;
        is_matched = is_matched && !target->round;
        if (!target->round) {
            target_retire(target);
            map_remove(&builder->stage.targets, entry->key);
        }
    }
    MAP_EACH (entry, tenants == builder->tenants ? NULL : tenants) {
        const struct tenant *tenant = entry->value;
        if (!map_find(builder->stage.targets, entry->key))
            map_give(&builder->stage.targets, entry->key,
                     target_new(&builder->stage, &tenant->profile, tenant->channel));
    }
    if (is_matched)
        map_assign(&builder->tenants, tenants);
    release(targets);
    release(tenants);
}

static void take_requests(struct builder *builder)
{
    pthread_mutex_lock(&builder->lock);
    uint64_t sync = builder->sync_asked;
    pthread_mutex_unlock(&builder->lock);
    match_targets(builder);

    bool is_syncing = sync > builder->sync_started;
    for (int i = 0; is_syncing && i < WATCH_COUNT; i++)
        watch_catch_up(builder->watches[i]);
    search_for_config(builder);
    if (is_syncing)
        intake_sync(&builder->intake, builder->sync_started = sync);
}

static void run_rounds(struct builder *builder)
{
    struct intake *intake = &builder->intake;
    struct map *batches = NULL;
    if (atomic_exchange(&builder->shop.must_replan, false))
        project_list_names(&intake->catalog.project, "", &intake->catalog.stale_names);
    MAP_EACH (entry, builder->stage.targets) {
        struct target *target = entry->value;
        MAP_EACH (name, intake->catalog.stale_names)
            map_set(&target->stale_names, name->key, NULL);
        if (!target->saved_at)
            target->saved_at = intake->saved_at;
        if (!target_plan(target, &intake->catalog.project, intake->synced, &batches))
            builder->deadline = 0;
    }
    map_clear(&intake->catalog.stale_names);
    intake->saved_at = 0;
    release(batches);
    stage_launch(&builder->stage);
}

static uint64_t last_published_sync(const struct builder *builder)
{
    uint64_t sync = builder->intake.synced;
    MAP_EACH (entry, builder->stage.targets)
        sync = MIN(sync, ((struct target *)entry->value)->synced);
    return sync;
}

static void end_syncs(struct builder *builder, uint64_t done)
{
    pthread_mutex_lock(&builder->lock);
    bool is_news = done > builder->sync_done;
    builder->sync_done = done;
    pthread_mutex_unlock(&builder->lock);
    if (is_news)
        waitlist_wake(&builder->sync_waiters);
}

static void note_difference(void *differs, const char *key, void *old, void *new)
{
    (void)key, (void)old, (void)new;
    *(bool *)differs = true;
}

static struct map *current_problems(struct builder *builder)
{
    struct map *sources = NULL;
    map_set(&sources, KEY_JOIN "project", builder->intake.catalog.project.problems);
    map_set(&sources, KEY_JOIN "store", builder->keeper.problems);
    MAP_EACH (entry, builder->keeper.latest.snapshots)
        map_set(&sources, entry->key, ((struct snapshot *)entry->value)->problems);
    bool has_changed = false;
    map_diff(builder->problem_sources, sources, note_difference, &has_changed);
    release(builder->problem_sources);
    builder->problem_sources = sources;
    if (!has_changed)
        return retain(builder->summary->problems);

    struct map *problems = NULL;
    MAP_EACH (entry, sources)
        problems_collect(&problems, entry->value);
    MAP_EACH (entry, problems)
        if (builder->shop.is_serving && !map_find(builder->summary->problems, entry->key))
            problem_log(entry->value);
    return problems;
}

static void summarize(struct builder *builder)
{
    const char *reason = watch_polling_reason(builder->watches[ART_WATCH]);
    const char *config_path = builder->intake.config_path;
    struct summary *summary = shared_new(sizeof *summary, summary_clear);
    *summary = (struct summary){ .config = retain(builder->intake.catalog.project.config),
                                 .config_path = map_find(builder->intake.files, config_path)
                                                    ? xstrdup(config_path)
                                                    : NULL,
                                 .is_idle = builder_is_idle(builder),
                                 .file_count = map_count(builder->intake.files),
                                 .polling_reason = reason ? xstrdup(reason) : NULL,
                                 .problems = current_problems(builder),
                                 .snapshots = retain(builder->keeper.latest.snapshots),
                                 .evictions = builder->tenancy.evictions,
                                 .is_checking_store = builder->keeper.scrubber.is_running };
    pthread_mutex_lock(&builder->lock);
    struct summary *old = builder->summary;
    builder->summary = summary;
    pthread_mutex_unlock(&builder->lock);
    release(old);
}

void builder_turn(struct builder *builder, int64_t deadline)
{
    if (builder->watches[ART_WATCH])
        wait_for_news(builder, deadline);
    else
        scan_and_recall(builder);
    int64_t eviction =
        tenancy_evict(&builder->tenancy, builder->summary->config->idle_profile_time);
    take_requests(builder);
    builder->deadline = intake_step(&builder->intake);
    if (!builder->intake.has_scanned || builder->intake.is_partial)
        return;
    if (builder->intake.catalog.project.config != builder->summary->config)
        follow_config(builder, builder->intake.catalog.project.config);
    run_rounds(builder);

    int64_t expiry;
    bool has_expired = objects_tend(builder->stage.objects, &expiry);
    keeper_note(&builder->keeper, builder->intake.files, builder->stage.targets, has_expired);
    /* A one-off build that finds nothing to do saves only when it closes. */
    bool may_save = builder->shop.is_live || builder->stage.targets;
    int64_t save = may_save ? keeper_step(&builder->keeper, last_published_sync(builder)) : NEVER;
    summarize(builder);
    end_syncs(builder, builder->keeper.sync_saved);
    builder->deadline = MIN(MIN(builder->deadline, eviction), MIN(expiry, save));
}

bool builder_is_idle(struct builder *builder)
{
    struct map *tenants = tenancy_list(&builder->tenancy);
    bool is_idle = tenants == builder->tenants && intake_is_idle(&builder->intake);
    release(tenants);
    MAP_EACH (entry, builder->stage.targets)
        is_idle = is_idle && !((struct target *)entry->value)->round;
    return is_idle;
}

struct digest builder_fingerprint(const struct builder *builder)
{
    struct digest fingerprint = builder->intake.catalog.project.config->digest;
    digest_mix_number(&fingerprint, PIPELINE_VERSION);
    for (size_t i = 0; i < builder->options.root_count; i++)
        digest_mix_text(&fingerprint, builder->options.roots[i]);
    MAP_EACH (entry, builder->intake.files) {
        digest_mix_text(&fingerprint, entry->key);
        digest_mix(&fingerprint, ((struct art_file *)entry->value)->row.content);
    }
    return fingerprint;
}

const struct builder_options *builder_options(const struct builder *builder)
{
    return &builder->options;
}

struct workshop *builder_workshop(struct builder *builder)
{
    return &builder->shop;
}

struct objects *builder_objects(struct builder *builder)
{
    return builder->stage.objects;
}

struct summary *builder_summary(struct builder *builder)
{
    pthread_mutex_lock(&builder->lock);
    struct summary *summary = retain(builder->summary);
    pthread_mutex_unlock(&builder->lock);
    return summary;
}

struct revision builder_revision(const struct builder *builder)
{
    return (struct revision){ builder->stage.run, builder->stage.revision };
}

struct channel *builder_channel(struct builder *builder, const struct profile *profile,
                                struct error *err)
{
    bool is_new;
    struct channel *channel = tenancy_enter(&builder->tenancy, profile, &is_new, err);
    if (is_new)
        workshop_wake(&builder->shop);
    return channel;
}

uint64_t builder_start_sync(struct builder *builder)
{
    pthread_mutex_lock(&builder->lock);
    uint64_t sync = ++builder->sync_asked;
    pthread_mutex_unlock(&builder->lock);
    workshop_wake(&builder->shop);
    return sync;
}

bool builder_has_synced(struct builder *builder, uint64_t sync, struct waiter *waiter)
{
    pthread_mutex_lock(&builder->lock);
    bool is_done = builder->sync_done >= sync;
    if (!is_done)
        waitlist_add(&builder->sync_waiters, waiter);
    pthread_mutex_unlock(&builder->lock);
    return is_done;
}
