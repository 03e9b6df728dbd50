#include "intake/intake.h"

#include <stdlib.h>
#include <string.h>

#include "base/abandon.h"
#include "base/clock.h"
#include "base/log.h"
#include "base/path.h"
#include "intake/item.h"
#include "intake/review.h"
#include "project/edits.h"
#include "project/names.h"

/* One save is never held back. Files that come faster than any person or tool saves art, as in a
 * branch switch, are gathered until they pause, so that clients get a few revisions, not hundreds.
 */
enum { BURST_SIGHTINGS = 24 };
#define BURST_WINDOW (10 * MILLISECOND)
#define BURST_PAUSE (25 * MILLISECOND)
#define BURST_LONGEST (250 * MILLISECOND)

enum { LARGEST_URGENT_BATCH = 32 };

/* How long a batch may keep later saves waiting, and how long its own that have been read. */
#define URGENT_PATIENCE (5 * MILLISECOND)
#define OWN_PATIENCE (100 * MILLISECOND)
#define BULK_PATIENCE (250 * MILLISECOND)

/* On its way to a game, a save wakes a dozen threads. While every core builds, each may wait a tick
 * of the scheduler, whatever its priority. */
#define RIGHT_OF_WAY (5 * MILLISECOND)

/* Each pass reads the ignored files that the last one's files link to. */
enum { MOST_PASSES = 32 };

struct intake_batch {
    struct job job;
    struct report report;
    struct intake *intake;
    struct map *items;
    struct map *unread; /* Those that it was applied without. */
    struct item **to_read;
    uint64_t sync;
    int64_t started_at;
};

void intake_init(struct intake *intake, struct workers *workers, struct art_files *art_files,
                 const char *const *roots, size_t root_count, const char *config_path,
                 struct config *config)
{
    *intake = (struct intake){ .workers = workers,
                               .art_files = art_files,
                               .roots = roots,
                               .root_count = root_count,
                               .config_path = config_path,
                               .edits_path = edits_path_for(config_path),
                               .first_grace_end = NEVER };
    catalog_init(&intake->catalog, config);
}

void intake_recall(struct intake *intake)
{
    intake->remembered = index_read_files(store_index(intake->art_files->store));
}

void intake_clear(struct intake *intake)
{
    catalog_clear(&intake->catalog);
    free(intake->edits_path);
    map_clear(&intake->files);
    map_clear(&intake->remembered);
    map_clear(&intake->exceptions);
    map_clear(&intake->ignored);
    map_clear(&intake->missed);
    map_clear(&intake->broken_rules);
    map_clear(&intake->salvaged_rules);
    map_clear(&intake->unused_configs);
    map_clear(&intake->waiting);
    map_clear(&intake->graces);
    map_clear(&intake->slow);
}

static void track_bursts(struct intake *intake)
{
    int64_t now = clock_steady();
    if (now - intake->last_sighting > BURST_PAUSE)
        intake->burst_start = 0;
    if (now - intake->window_start > BURST_WINDOW) {
        intake->window_start = now;
        intake->window_count = 0;
    }
    if (++intake->window_count >= BURST_SIGHTINGS && !intake->burst_start)
        intake->burst_start = now;
    intake->last_sighting = now;
}

/* File stamps are only as fine as the kernel's tick, so a fresh one is bettered by the clock. */
static int64_t time_of_save(const struct sighting *sighting)
{
    int64_t now = clock_wall();
    bool was_seen_late =
        sighting->kind == SIGHTING_FILE && now - sighting->changed_at > 10 * MILLISECOND;
    return was_seen_late ? sighting->changed_at : now;
}

/* Polling reports a file again until its stamp can be trusted, which is no reason to give up on a
 * long read. The file is read once more afterwards. */
static bool repeats(struct item *slow, const struct item *newer)
{
    bool is_same = slow->was_read_slowly && newer->kind == SIGHTING_FILE &&
                   stamp_equal(slow->clues.stamp, newer->clues.stamp);
    slow->must_be_read_again |= is_same;
    return is_same;
}

/* Takes over the item. */
static void enqueue(struct intake *intake, struct item *item, const struct sighting *sighting)
{
    item->kind = item->problem ? SIGHTING_PROBLEM : item->skip ? SIGHTING_IGNORED : sighting->kind;
    item->location = sighting->location ? xstrdup(sighting->location) : NULL;
    item->clues = sighting->clues;
    item->saved_at = time_of_save(sighting);
    item->is_final = !intake->has_scanned && !intake->batch;
    struct item *slow = map_get(intake->slow, item->key);
    if (slow && repeats(slow, item)) {
        release(item);
        return;
    }
    map_remove(&intake->graces, item->key);
    map_give(&intake->waiting, item->key, item);
    if (slow) {
        slow->is_superseded = true;
        map_set(&intake->slow, item->key, item);
    }

    const struct item *known = map_get(intake->exceptions, item->key);
    if (!intake->has_scanned || (known && !known->admission.access) || item->skip ||
        name_is_ignored(path_name(item->key), false))
        return;
    log_debug("%s: %s", item->path ? item->path : item->key,
              item->kind == SIGHTING_GONE ? "gone" : "changed");
    track_bursts(intake);
}

void intake_note(void *context, const struct sighting *sighting)
{
    struct intake *intake = context;
    if (sighting->location && item_is_in_use(intake, sighting->location))
        return;
    const char *root = intake->roots[sighting->root];
    /* The doubled slash tells a file's two names apart where one root lies inside another. */
    struct item *item = item_new(sighting->root, xformat("%s//%s", root, sighting->path),
                                 name_normalize(sighting->path));

    const char *shown = *sighting->path ? sighting->path : root;
    if (sighting->kind == SIGHTING_PROBLEM)
        item->problem = problem_new(SEVERITY_ERROR, shown, 0, "%s", sighting->problem);
    else if (sighting->kind == SIGHTING_IGNORED)
        item->skip = skip_by_name(shown) == SKIP_TEMPORARY ? SKIP_TEMPORARY : SKIP_HIDDEN;
    else if (sighting->kind == SIGHTING_FILE && !item->path && !(item->skip = skip_by_name(shown)))
        item->problem = problem_new(SEVERITY_ERROR, shown, 0, "its name is not UTF-8; rename it");
    enqueue(intake, item, sighting);
}

void intake_note_config(void *context, const struct sighting *sighting)
{
    struct intake *intake = context;
    if (strcmp(sighting->path, EDITS_NAME) == 0) {
        struct item *item = item_new(CONFIG_ROOT, xstrdup(intake->edits_path), xstrdup(EDITS_NAME));
        if (sighting->kind == SIGHTING_PROBLEM)
            item->problem = problem_new(SEVERITY_ERROR, EDITS_NAME, 0, "%s", sighting->problem);
        enqueue(intake, item, sighting);
        return;
    }
    /* What is wrong with the config's folder shows as the config being gone. */
    if (sighting->kind == SIGHTING_PROBLEM)
        return;
    const char *path = intake->config_path;
    enqueue(intake, item_new(CONFIG_ROOT, xstrdup(path), xstrdup(path_name(path))), sighting);
}

static void forget(struct intake *intake, const char *path)
{
    map_remove(&intake->waiting, path);
    map_remove(&intake->graces, path);
    map_remove(&intake->files, path);
    catalog_put_problem(&intake->catalog, (struct file_key){ CONFIG_ROOT, path_name(path), NULL },
                        NULL);
}

void intake_move_config(struct intake *intake, const char *path)
{
    forget(intake, intake->config_path);
    forget(intake, intake->edits_path);
    catalog_put_edits(&intake->catalog, NULL);
    free(intake->edits_path);
    intake->edits_path = edits_path_for(path);
    intake->has_new_rules |= map_find(intake->broken_rules, intake->config_path) != NULL;
    map_remove(&intake->broken_rules, intake->config_path);
    intake->config_path = path;
    MAP_EACH (entry, intake->unused_configs)
        if (!map_find(intake->waiting, entry->key) && !map_find(intake->graces, entry->key))
            map_set(&intake->waiting, entry->key, entry->value);
}

void intake_sync(struct intake *intake, uint64_t sync)
{
    intake->sync_wanted = sync;
}

struct reading {
    const struct workers *workers;
    const struct item *item;
};

static bool is_unwanted(const void *context)
{
    const struct reading *reading = context;
    return reading->item->is_superseded || reading->workers->are_stopping;
}

static void read_item(struct job *job, size_t index)
{
    struct intake_batch *batch = (struct intake_batch *)job;
    struct item *item = batch->to_read[index];
    const struct reading reading = { batch->intake->workers, item };
    work_abandon_when(is_unwanted, &reading);
    if (!work_is_abandoned())
        item_read(batch->intake, item);
    work_abandon_when(NULL, NULL);
    item->is_being_read = false;
}

static void leave_behind(struct intake *intake, struct item *item)
{
    const struct item *newer = map_get(intake->waiting, item->key);
    item->was_read_slowly = true;
    if (newer && repeats(item, newer)) {
        map_remove(&intake->waiting, item->key);
        newer = NULL;
    }
    item->is_superseded = newer;
    map_set(&intake->slow, item->key, newer ? newer : item);
}

/* Applies all that has been read. The batch keeps the rest. */
static void apply_batch(struct intake *intake)
{
    struct intake_batch *batch = intake->batch;
    struct map *unread = NULL;
    intake->batch = NULL;
    intake->applied_at = clock_steady();
    MAP_EACH (entry, batch->items) {
        struct item *item = entry->value;
        if (item->is_being_read) {
            leave_behind(intake, item);
            map_set(&unread, entry->key, item);
            continue;
        }
        if (!item->is_superseded)
            item_apply(intake, item);
        if (map_get(intake->slow, entry->key) == item)
            map_remove(&intake->slow, entry->key);
    }
    batch->unread = unread;

    intake->is_partial = review_commit(intake) && ++intake->passes < MOST_PASSES;
    if (intake->is_partial)
        return;
    map_clear(&intake->remembered);
    intake->has_scanned = true;
    intake->passes = 0;
    intake->sync_taken = batch->sync;
    if (!intake->slow)
        intake->synced = batch->sync;
}

static void batch_reported(void *subject)
{
    struct intake_batch *batch = subject;
    struct intake *intake = batch->intake;
    if (intake->batch == batch && !intake->workers->are_stopping)
        apply_batch(intake);
    if (intake->batch == batch)
        intake->batch = NULL;
    MAP_EACH (entry, batch->unread) {
        const struct item *newer = map_get(intake->waiting, entry->key);
        if (map_get(intake->slow, entry->key) != entry->value)
            continue;
        map_set(newer ? &intake->slow : &intake->waiting, entry->key, newer ? newer : entry->value);
    }
    release(batch->unread);
    release(batch->items);
    free(batch->to_read);
    free(batch);
}

static void report_batch(struct job *job)
{
    struct intake_batch *batch = (struct intake_batch *)job;
    workers_report(batch->intake->workers, &batch->report);
}

static void end_graces(struct intake *intake, int64_t until)
{
    struct map *graces = retain(intake->graces);
    intake->first_grace_end = NEVER;
    MAP_EACH (entry, graces) {
        struct item *item = entry->value;
        if (item->grace_end > until) {
            intake->first_grace_end = MIN(intake->first_grace_end, item->grace_end);
            continue;
        }
        item->is_final |= item->skip != SKIP_BEING_WRITTEN;
        map_set(&intake->waiting, entry->key, item);
        map_remove(&intake->graces, entry->key);
    }
    release(graces);
}

/* Says whether it must be read. */
static bool prepare(struct intake *intake, struct item *item)
{
    item->is_awaited = !intake->has_scanned || intake->sync_wanted > intake->synced;
    item->is_final |= intake->sync_wanted > intake->synced;
    return item_prepare(intake, item);
}

/* Which folders are variants depends on the files in them, and a file's rules depend on that. */
static void list_variants(struct intake *intake)
{
    const struct project *project = &intake->catalog.project;
    MAP_EACH (entry, intake->catalog.rulesets || project->config->rules ? intake->waiting : NULL)
        if (item_may_be_variant(project, entry->value))
            item_stand_in(intake, &intake->catalog, entry->value);
}

/* The rules decide what else is read, so they come first. They are few and small. */
static void take_settings(struct intake *intake)
{
    struct map *settings = NULL;
    MAP_EACH (entry, intake->waiting)
        if (item_is_settings(entry->value))
            map_set(&settings, entry->key, entry->value);
    intake->applied_at = clock_steady();
    MAP_EACH (entry, settings) {
        map_remove(&intake->waiting, entry->key);
        if (prepare(intake, entry->value))
            item_read(intake, entry->value);
        item_apply(intake, entry->value);
    }
    release(settings);

    if (!intake->has_scanned && !intake->passes)
        list_variants(intake);
    if (intake->has_new_rules) {
        review_commit(intake);
        intake->is_partial = true;
    }
}

static void start_batch(struct intake *intake)
{
    take_settings(intake);
    struct intake_batch *batch = xcalloc(1, sizeof *batch);
    *batch = (struct intake_batch){ .job = { .step = read_item, .finish = report_batch },
                                    .report = { .deliver = batch_reported, .subject = batch },
                                    .intake = intake,
                                    .items = intake->waiting,
                                    .sync = intake->sync_wanted,
                                    .started_at = clock_steady() };
    intake->waiting = NULL;
    intake->batch = batch;

    MAP_EACH (entry, batch->items) {
        struct item *item = entry->value;
        bool must_be_read = prepare(intake, item);
        item->is_being_read = must_be_read;
        if (must_be_read)
            ARRAY_PUSH(batch->to_read, batch->job.steps, item);
    }

    if (batch->job.steps == 0) {
        batch_reported(batch);
    } else if (batch->job.steps <= LARGEST_URGENT_BATCH) {
        if (intake->art_files->are_copied)
            pool_pause(intake->workers->bulk, RIGHT_OF_WAY);
        pool_submit(intake->workers->urgent, &batch->job);
    } else {
        pool_cut_in(intake->workers->bulk, &batch->job);
    }
}

/* When a batch is to be applied without the files that are still being read. */
static int64_t batch_due_at(const struct intake *intake)
{
    const struct intake_batch *batch = intake->batch;
    bool is_urgent = batch->job.steps <= LARGEST_URGENT_BATCH;
    if (!intake->has_scanned || intake->is_partial)
        return NEVER;
    if (intake->waiting)
        return batch->started_at + (is_urgent ? URGENT_PATIENCE : BULK_PATIENCE);
    return is_urgent ? batch->started_at + OWN_PATIENCE : NEVER;
}

int64_t intake_step(struct intake *intake)
{
    int64_t now = clock_steady();
    if (intake->batch && batch_due_at(intake) <= now)
        apply_batch(intake);
    if (intake->batch)
        return batch_due_at(intake);
    bool must_start = intake->sync_wanted > intake->sync_taken || !intake->has_scanned;
    if (must_start || intake->first_grace_end <= now)
        end_graces(intake, must_start ? NEVER : now);

    if (intake->waiting && intake->burst_start && !must_start && !intake->is_partial) {
        int64_t due = MIN(intake->last_sighting + BURST_PAUSE, intake->burst_start + BURST_LONGEST);
        if (now < due)
            return due;
    }
    if (intake->waiting || must_start || intake->is_partial) {
        intake->burst_start = 0;
        do
            start_batch(intake);
        while (intake->is_partial && !intake->batch && !intake->workers->are_stopping);
    }
    return intake->batch ? batch_due_at(intake) : intake->first_grace_end;
}

bool intake_is_idle(const struct intake *intake)
{
    return intake->has_scanned && !intake->batch && !intake->waiting && !intake->slow;
}

const struct map *intake_first_items(const struct intake *intake)
{
    return intake->batch && !intake->has_scanned && !intake->passes ? intake->batch->items : NULL;
}
