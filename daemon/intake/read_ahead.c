#include "intake/read_ahead.h"

#include <stdlib.h>

#include "base/abandon.h"
#include "intake/intake.h"
#include "intake/item.h"

struct reading_job {
    struct job job;
    struct report report;
    struct read_ahead *ahead;
    struct intake *intake;
    struct item **items; /* Copies, since the batch may come to its own at any moment. */
    atomic_bool is_dropped;
};

static bool is_unwanted(const void *context)
{
    const struct reading_job *reading = context;
    return reading->is_dropped || reading->intake->workers->are_stopping;
}

static void read_copy(struct job *job, size_t index)
{
    struct reading_job *reading = (struct reading_job *)job;
    struct item *item = reading->items[index];
    work_abandon_when(is_unwanted, reading);
    if (!work_is_abandoned())
        item_read(reading->intake, item);
    work_abandon_when(NULL, NULL);
    /* The saver does not know of this one, which would else keep its bytes for good. */
    if (item->file)
        art_file_store(item->file);
}

static void report_job(struct job *job)
{
    struct reading_job *reading = (struct reading_job *)job;
    workers_report(reading->intake->workers, &reading->report);
}

/* Files that the new ones link to are still to be read, so nothing is ready if there are any. */
static void commit(struct read_ahead *ahead)
{
    struct map *linkers = retain(ahead->catalog.project.linkers);
    catalog_commit(&ahead->catalog);
    map_clear(&ahead->catalog.stale_names);
    if (linkers == ahead->catalog.project.linkers)
        map_assign(&ahead->ready, ahead->atlases);
    release(linkers);
}

static void job_reported(void *subject)
{
    struct reading_job *reading = subject;
    bool is_wanted = !is_unwanted(reading);
    for (size_t i = 0; i < reading->job.steps; i++) {
        if (is_wanted && reading->items[i]->file)
            item_put_file(&reading->ahead->catalog, reading->items[i], reading->items[i]->file);
        release(reading->items[i]);
    }
    if (is_wanted)
        commit(reading->ahead);
    if (!reading->is_dropped)
        reading->ahead->job = NULL;
    free(reading->items);
    free(reading);
}

static void begin(struct read_ahead *ahead, const struct map *items)
{
    const struct catalog *whole = &ahead->intake->catalog;
    catalog_init(&ahead->catalog, whole->project.config);
    catalog_put_edits(&ahead->catalog, whole->project.edits);
    map_assign(&ahead->catalog.rulesets, whole->rulesets);
    ahead->all = retain(items);
    ahead->left = retain(items);
    MAP_EACH (entry, items)
        if (item_may_be_variant(&whole->project, entry->value))
            item_stand_in(ahead->intake, &ahead->catalog, entry->value);
    catalog_commit(&ahead->catalog);
}

/* NULL for what is no art. */
static char *name_of(const struct read_ahead *ahead, const struct item *item)
{
    struct variant variant;
    return item->kind == SIGHTING_FILE && !item->admission.skip
               ? project_name_of(&ahead->catalog.project, item->root, item->path, &variant)
               : NULL;
}

static bool is_needed(const struct read_ahead *ahead, const struct item *item, const char *name)
{
    const struct project *project = &ahead->catalog.project;
    const struct source_kind *kind = admission_kind(item->admission, item->path);
    bool is_plain = kind == &source_plain;
    /* A font, a map or a sheet may claim a picture in any folder. */
    if (!is_plain && !kind->is_picture)
        return true;
    if (is_plain && item->clues.stamp.size > LARGEST_COPIED)
        return false;
    return project_is_needed(project, name) || ahead->may_go_into(project, name, ahead->atlases);
}

static struct item *copy_of(const struct item *item)
{
    struct item *copy = item_new(item->root, xstrdup(item->key), xstrdup(item->path));
    copy->location = xstrdup(item->location);
    copy->clues = item->clues;
    copy->admission = item->admission;
    copy->is_awaited = item->is_awaited;
    copy->remembered = retain(item->remembered);
    return copy;
}

static void take_needed(struct read_ahead *ahead)
{
    struct reading_job *reading = ahead->job = xcalloc(1, sizeof *reading);
    reading->job = (struct job){ .step = read_copy, .finish = report_job };
    reading->report = (struct report){ .deliver = job_reported, .subject = reading };
    reading->ahead = ahead;
    reading->intake = ahead->intake;
    struct map *items = retain(ahead->left);
    MAP_EACH (entry, items) {
        const struct item *item = entry->value;
        char *name = name_of(ahead, item);
        bool is_taken = name && is_needed(ahead, item, name);
        free(name);
        if (!is_taken)
            continue;
        if (item->is_being_read)
            ARRAY_PUSH(reading->items, reading->job.steps, copy_of(item));
        else if (item->file)
            item_put_file(&ahead->catalog, item, item->file);
        map_remove(&ahead->left, entry->key);
    }
    release(items);
    pool_cut_in(ahead->intake->workers->bulk, &reading->job);
}

void read_ahead_step(struct read_ahead *ahead, const struct map *atlases)
{
    const struct map *items = intake_first_items(ahead->intake);
    if (!items || ahead->job)
        return;
    if (!ahead->catalog.project.config)
        begin(ahead, items);
    MAP_EACH (entry, atlases)
        map_set(&ahead->atlases, entry->key, NULL);
    if (map_count(ahead->atlases) > map_count(ahead->ready))
        take_needed(ahead);
}

void read_ahead_list_names(const struct read_ahead *ahead, struct map **names)
{
    MAP_EACH (entry, ahead->all) {
        char *name = name_of(ahead, entry->value);
        if (name)
            map_set(names, name, NULL);
        free(name);
    }
}

void read_ahead_clear(struct read_ahead *ahead)
{
    if (!ahead->catalog.project.config)
        return;
    if (ahead->job)
        ahead->job->is_dropped = true;
    ahead->job = NULL;
    catalog_clear(&ahead->catalog);
    map_clear(&ahead->ready);
    map_clear(&ahead->all);
    map_clear(&ahead->left);
    map_clear(&ahead->atlases);
}
