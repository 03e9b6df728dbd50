#include "build/builder.h"

#include <errno.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>

#include "base/clock.h"
#include "base/path.h"
#include "build/intake.h"
#include "build/saver.h"
#include "project/names.h"

/* Long enough for a reload to have reached its clients before the disk is touched. */
#define SAVE_DELAY (100 * MILLISECOND)

enum { ART_WATCH, CONFIG_WATCH, WATCH_COUNT };

struct builder {
    struct builder_options options;
    const char *excluded[2];
    struct workshop shop;
    char *config_folder;
    struct watch *watches[WATCH_COUNT];
    struct intake intake;
    struct stage stage;
    int64_t deadline;

    struct saver saver;
    struct saved_state unsaved; /* The latest. */
    int64_t save_at;
    uint64_t sync_started, sync_being_saved;

    struct map *problem_sources; /* The maps that the summary's problems were collected from. */

    pthread_mutex_t lock;
    struct map *channels;  /* By profile string. */
    struct map *newcomers; /* Of struct profile, for channels that have no target yet. */
    uint64_t sync_asked, sync_done;
    struct waitlist sync_waiters;
    struct summary *summary;
};

static void summary_clear(void *block)
{
    struct summary *summary = block;
    release(summary->config);
    free(summary->polling_reason);
    release(summary->problems);
    release(summary->snapshots);
}

static void warm_up(struct builder *builder, const struct config *config)
{
    struct error err;
    for (size_t i = 0; builder->shop.is_serving && i < config->warm.count; i++)
        release(builder_channel(builder, config->warm.items[i], &err));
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
    saver_init(&builder->saver, &builder->shop, builder->intake.remembered);
    builder->save_at = NEVER;
    builder->summary = shared_new(sizeof *builder->summary, summary_clear);
    builder->summary->config = retain(options->config);
    warm_up(builder, options->config);

    builder->stage.shop = &builder->shop;
    builder->stage.objects = objects_new(&builder->shop);
    builder->stage.early = options->early;
    getentropy(&builder->stage.run, sizeof builder->stage.run);
    return builder;
}

void builder_close(struct builder *builder)
{
    for (int i = 0; i < WATCH_COUNT; i++)
        watch_close(builder->watches[i]);
    free(builder->config_folder);
    if (builder->shop.is_live)
        objects_store_pages(builder->stage.objects);
    workshop_stop(&builder->shop);
    if (builder->intake.has_scanned && (builder->save_at != NEVER || builder->shop.has_new_objects))
        saver_run(&builder->saver, builder->unsaved);

    waitlist_wake(&builder->sync_waiters);
    saver_clear(&builder->saver);
    intake_clear(&builder->intake);
    objects_free(builder->stage.objects);
    release(builder->stage.targets);
    release(builder->unsaved.files);
    release(builder->unsaved.snapshots);
    release(builder->problem_sources);
    release(builder->channels);
    release(builder->newcomers);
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

static void start_watching(struct builder *builder)
{
    const struct builder_options *options = &builder->options;
    builder->excluded[0] = options->store;
    builder->excluded[1] = options->out;
    builder->watches[ART_WATCH] =
        watch_open(&(struct watch_options){ .mode = options->mode,
                                            .roots = options->roots,
                                            .root_count = options->root_count,
                                            .excluded = builder->excluded,
                                            .excluded_count = options->out ? 2 : 1,
                                            .ignores = name_is_ignored,
                                            .marker = BUILT_LIST,
                                            .report = intake_note,
                                            .context = &builder->intake });

    const char *name = path_name(options->config_path);
    builder->config_folder =
        xformat("%.*s", (int)MAX(name - options->config_path - 1, 1), options->config_path);
    builder->watches[CONFIG_WATCH] =
        watch_open(&(struct watch_options){ .mode = options->mode,
                                            .roots = (const char *const *)&builder->config_folder,
                                            .root_count = 1,
                                            .ignores = ignores_folders,
                                            .only = name,
                                            .report = intake_note_config,
                                            .context = &builder->intake });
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

static void take_requests(struct builder *builder)
{
    pthread_mutex_lock(&builder->lock);
    uint64_t sync = builder->sync_asked;
    MAP_EACH (entry, builder->newcomers)
        map_give(&builder->stage.targets, entry->key,
                 target_new(&builder->stage, entry->value, map_get(builder->channels, entry->key)));
    map_clear(&builder->newcomers);
    pthread_mutex_unlock(&builder->lock);

    if (sync > builder->sync_started) {
        for (int i = 0; i < WATCH_COUNT; i++)
            watch_catch_up(builder->watches[i]);
        intake_sync(&builder->intake, builder->sync_started = sync);
    }
}

static void run_rounds(struct builder *builder)
{
    struct intake *intake = &builder->intake;
    struct map *batches = NULL;
    MAP_EACH (entry, builder->stage.targets) {
        struct target *target = entry->value;
        MAP_EACH (name, intake->catalog.stale_names)
            map_set(&target->stale_names, name->key, NULL);
        if (!target->saved_at)
            target->saved_at = intake->saved_at;
        target_plan(target, &intake->catalog.project, intake->synced, &batches);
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

static void note_unsaved(struct builder *builder, bool has_other_changes)
{
    int64_t now = clock_steady();
    struct saved_state *state = &builder->unsaved;
    if (has_other_changes || state->files != builder->intake.files)
        builder->save_at = MIN(builder->save_at, now + SAVE_DELAY);
    map_assign(&state->files, builder->intake.files);

    MAP_EACH (entry, builder->stage.targets) {
        const struct snapshot *snapshot = ((struct target *)entry->value)->snapshot;
        const struct snapshot *before = map_get(state->snapshots, entry->key);
        if (snapshot != before) {
            map_set(&state->snapshots, entry->key, snapshot);
            builder->save_at = MIN(builder->save_at, before ? now + SAVE_DELAY : now);
        }
    }
}

/* A sync ends only when the index, too, has what it published. Gives when to call again. */
static int64_t save_when_due(struct builder *builder)
{
    if (builder->saver.is_running)
        return NEVER;
    uint64_t published = last_published_sync(builder);
    bool is_awaited = published > builder->sync_being_saved;
    uint64_t done = builder->sync_being_saved;
    builder->sync_being_saved = MAX(published, done);
    if (builder->save_at == NEVER) {
        done = builder->sync_being_saved;
    } else if (is_awaited || builder->save_at <= clock_steady()) {
        builder->save_at = NEVER;
        saver_start(&builder->saver, builder->unsaved);
    }

    pthread_mutex_lock(&builder->lock);
    bool is_news = done > builder->sync_done;
    builder->sync_done = done;
    pthread_mutex_unlock(&builder->lock);
    if (is_news)
        waitlist_wake(&builder->sync_waiters);
    return builder->save_at;
}

static bool note_problem_source(struct builder *builder, const char *key,
                                const struct map *problems)
{
    if (map_get(builder->problem_sources, key) == problems)
        return false;
    map_set(&builder->problem_sources, key, problems);
    return true;
}

static struct map *current_problems(struct builder *builder)
{
    bool has_changed = note_problem_source(builder, "", builder->intake.catalog.project.problems);
    MAP_EACH (entry, builder->unsaved.snapshots)
        has_changed |=
            note_problem_source(builder, entry->key, ((struct snapshot *)entry->value)->problems);
    if (!has_changed)
        return retain(builder->summary->problems);

    struct map *problems = NULL;
    MAP_EACH (entry, builder->problem_sources)
        problems_collect(&problems, entry->value);
    MAP_EACH (entry, problems)
        if (builder->shop.is_serving && !map_find(builder->summary->problems, entry->key))
            problem_log(entry->value);
    return problems;
}

static void summarize(struct builder *builder)
{
    const char *reason = watch_polling_reason(builder->watches[ART_WATCH]);
    struct summary *summary = shared_new(sizeof *summary, summary_clear);
    *summary = (struct summary){ .config = retain(builder->intake.catalog.project.config),
                                 .is_idle = builder_is_idle(builder),
                                 .file_count = map_count(builder->intake.files),
                                 .polling_reason = reason ? xstrdup(reason) : NULL,
                                 .problems = current_problems(builder),
                                 .snapshots = retain(builder->unsaved.snapshots) };
    pthread_mutex_lock(&builder->lock);
    struct summary *old = builder->summary;
    builder->summary = summary;
    pthread_mutex_unlock(&builder->lock);
    if (summary->config != old->config)
        warm_up(builder, summary->config);
    release(old);
}

void builder_turn(struct builder *builder, int64_t deadline)
{
    if (builder->watches[ART_WATCH])
        wait_for_news(builder, deadline);
    else
        start_watching(builder);
    take_requests(builder);
    builder->deadline = intake_step(&builder->intake);
    if (!builder->intake.has_scanned)
        return;
    run_rounds(builder);

    int64_t expiry;
    bool has_expired = objects_tend(builder->stage.objects, &expiry);
    note_unsaved(builder, atomic_exchange(&builder->shop.has_new_objects, false) || has_expired);
    summarize(builder);
    /* A one-off build saves once, when it closes. */
    int64_t save = builder->shop.is_live ? save_when_due(builder) : NEVER;
    builder->deadline = MIN(builder->deadline, MIN(expiry, save));
}

bool builder_is_idle(struct builder *builder)
{
    pthread_mutex_lock(&builder->lock);
    bool is_idle = !builder->newcomers && intake_is_idle(&builder->intake);
    pthread_mutex_unlock(&builder->lock);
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

/* Called with the lock. */
static bool add_channel(struct builder *builder, const struct profile *profile, struct error *err)
{
    if (map_count(builder->channels) >= MAX_LIVE_PROFILES)
        return error_set(err, EBUSY, "no more than %d profiles can be live", MAX_LIVE_PROFILES);
    map_give(&builder->channels, profile->name, channel_new());
    map_give(&builder->newcomers, profile->name, shared_copy(profile, sizeof *profile));
    workshop_wake(&builder->shop);
    return true;
}

struct channel *builder_channel(struct builder *builder, const char *profile, struct error *err)
{
    struct profile parsed;
    pthread_mutex_lock(&builder->lock);
    bool ok = config_profile(builder->summary->config, profile, &parsed, err) &&
              (map_find(builder->channels, profile) || add_channel(builder, &parsed, err));
    struct channel *channel = ok ? retain(map_get(builder->channels, profile)) : NULL;
    pthread_mutex_unlock(&builder->lock);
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
