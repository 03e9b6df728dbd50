#include "intake/review.h"

#include <stdlib.h>
#include <string.h>

#include "intake/ignored.h"
#include "intake/item.h"

/* Takes the latest sighting of that path into the next batch. */
static void readmit(struct intake *intake, struct item *item)
{
    if (item->is_being_read)
        return; /* Its admission is looked at again when it comes back. */
    struct item *newer = map_get(intake->waiting, item->key);
    newer = newer ? newer : map_get(intake->graces, item->key);
    if (!newer)
        item->saved_at = 0;
    item = newer ? newer : item;
    item->is_final = true;
    map_set(&intake->waiting, item->key, item);
    map_remove(&intake->graces, item->key);
    intake->readmissions++;
}

static void review_exception(struct intake *intake, struct item *item)
{
    if (!admission_equal(item_admission(intake, item), item->admission))
        readmit(intake, item);
}

static int root_of(const struct intake *intake, const char *key)
{
    for (int root = 0;; root++) {
        size_t length = strlen(intake->roots[root]);
        if (strncmp(key, intake->roots[root], length) == 0 && strncmp(key + length, "//", 2) == 0)
            return root;
    }
}

static void review_file(struct intake *intake, const char *key, const struct art_file *file)
{
    if (file->row.facts.kind == &source_settings || map_find(intake->exceptions, key))
        return;
    struct item *item = item_new(root_of(intake, key), xstrdup(key), xstrdup(file->path));
    item->location = xstrdup(file->location);
    item->clues.stamp = file->row.stamp;
    struct admission admission = item_admission(intake, item);
    if (admission.skip || !admission_suits(admission, &file->row.facts))
        readmit(intake, item);
    release(item);
}

static void review_linked(void *context, const char *link_key, void *old, void *new)
{
    struct intake *intake = context;
    if (old && new)
        return;
    char *prefix = xformat("%.*s" KEY_JOIN, (int)strcspn(link_key, KEY_JOIN), link_key);
    MAP_EACH_WITH_PREFIX (entry, intake->ignored, prefix)
        review_exception(intake, entry->value);
    free(prefix);
}

/* They belong to no one root, and no rule is to hide them. */
static void put_missed(void *catalog, const char *name, void *old_problem, void *problem)
{
    (void)old_problem;
    char *path = xformat("/%s", name);
    catalog_put_problem(catalog, (struct file_key){ CONFIG_ROOT, path, NULL }, problem);
    free(path);
}

static void report_missed(struct intake *intake)
{
    struct map *missed = ignored_problems(&intake->catalog.project, intake->ignored);
    map_diff(intake->missed, missed, put_missed, &intake->catalog);
    if (missed || intake->missed)
        catalog_commit(&intake->catalog);
    release(intake->missed);
    intake->missed = missed;
}

bool review_commit(struct intake *intake)
{
    struct project *project = &intake->catalog.project;
    struct map *device_folders = retain(project->device_folders);
    struct map *linkers = intake->ignored ? retain(project->linkers) : NULL;
    catalog_commit(&intake->catalog);

    size_t readmissions = intake->readmissions;
    if (intake->has_new_rules || device_folders != project->device_folders) {
        map_clear(&intake->ignored);
        MAP_EACH (entry, intake->exceptions) {
            item_index_if_ignored(intake, entry->value, true);
            review_exception(intake, entry->value);
        }
        MAP_EACH (entry, intake->files)
            review_file(intake, entry->key, entry->value);
    } else if (intake->ignored) {
        map_diff(linkers, project->linkers, review_linked, intake);
    }
    intake->has_new_rules = false;
    report_missed(intake);
    release(linkers);
    release(device_folders);
    return intake->readmissions != readmissions;
}
