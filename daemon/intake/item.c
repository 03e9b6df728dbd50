#include "intake/item.h"

#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "base/path.h"
#include "project/edits.h"
#include "project/ignoring.h"
#include "project/names.h"

/* Editors leave a file missing or cut off for a moment while they save it. */
#define GRACE (250 * MILLISECOND)
/* Of one that is being written. Each takes twice as long. */
#define FIRST_RETRY (15 * MILLISECOND)

static void item_clear(void *block)
{
    struct item *item = block;
    free(item->key);
    free(item->path);
    free(item->location);
    release(item->before);
    release(item->remembered);
    release(item->file);
    release(item->problem);
}

struct item *item_new(int root, char *key, char *path)
{
    struct item *item = shared_new(sizeof *item, item_clear);
    item->root = root;
    item->key = key;
    item->path = path;
    return item;
}

bool item_is_settings(const struct item *item)
{
    return item->root == CONFIG_ROOT || (item->path && name_is_settings(item->path));
}

bool item_is_in_use(const struct intake *intake, const char *location)
{
    return strcmp(location, intake->config_path) == 0 || strcmp(location, intake->edits_path) == 0;
}

/* Edits cannot ignore anything, so nothing is ever held back for them. */
static bool is_edits(const struct item *item)
{
    return strcasecmp(path_name(item->key), EDITS_NAME) == 0;
}

static bool holds_rules(const struct item *item)
{
    return item->root == CONFIG_ROOT || strcasecmp(path_name(item->key), RULES_NAME) == 0;
}

/* After the last doubled slash, since a root may start or end with a slash too. */
static const char *below_root(const char *key)
{
    const char *path = key;
    for (const char *slashes = key; (slashes = strstr(slashes, "//")); slashes++)
        path = slashes + 2;
    return path;
}

static struct file_key key_of(const struct item *item)
{
    const char *on_disk = item->root == CONFIG_ROOT ? NULL : below_root(item->key);
    return (struct file_key){ item->root, item->path ? item->path : on_disk, on_disk };
}

static void set_problem(struct item *item, struct problem *problem)
{
    release(item->problem);
    item->problem = problem;
}

static bool may_stand_for(const struct file_row *row, const struct item *item)
{
    return row && admission_suits(item->admission, &row->facts) &&
           (item->admission.is_named || !row_was_asked_for(row));
}

struct admission item_admission(const struct intake *intake, const struct item *item)
{
    if (item_is_settings(item))
        return (struct admission){ .access = ACCESS_SCREENED };
    return admission_of(&intake->catalog.project, intake->broken_rules, item->root, item->path,
                        item->location);
}

bool item_prepare(struct intake *intake, struct item *item)
{
    release(item->before);
    item->before = retain(map_get(intake->files, item->key));
    if (item->kind != SIGHTING_FILE)
        return false;
    struct admission admission = item_admission(intake, item);
    bool is_read = item->was_read_slowly && admission_equal(admission, item->admission);
    item->was_read_slowly = false;
    if (is_read)
        return false;
    release(item->file);
    item->file = NULL;
    item->admission = admission;
    item->skip = item->admission.access ? SKIP_NONE : item->admission.skip;
    set_problem(item, NULL);
    if (item->skip)
        return false;

    release(item->remembered);
    const struct file_row *row = item->remembered = retain(map_get(intake->remembered, item->key));
    if (!row || !row->settled || !stamp_equal(row->stamp, item->clues.stamp) ||
        !admission_suits(admission, &row->facts) ||
        (row_was_asked_for(row) && item->admission.access != ACCESS_AS_FILE))
        return true;
    item->file = art_file_recall(intake->art_files, item->path, item->location, row);
    return false;
}

void item_read(const struct intake *intake, struct item *item)
{
    const struct file_row *before = item->before ? &item->before->row : item->remembered;
    struct inquiry inquiry = {
        .kind = item->root == CONFIG_ROOT ? &source_settings
                                          : admission_kind(item->admission, item->path),
        .path = item->path,
        .location = item->location,
        .admission = item->admission,
        .before = before && admission_suits(item->admission, &before->facts) ? before : NULL,
        .clues = item->clues,
        .read_count = &intake->workers->counts.read,
        .is_awaited = item->is_awaited,
        .is_patient = item->is_awaited && !item->retry_after,
    };
    struct error err;
    item->file = inspect_file(intake->art_files, &inquiry, &item->skip, &err);
    if (!item->file && !item->skip)
        item->problem = problem_from(item->path, &err);
}

/* NULL if it is broken, or would leak from these roots. */
static struct config *read_config(const struct intake *intake, struct bytes text, struct error *err)
{
    struct config *config = config_parse(intake->config_path, text, err);
    if (!config ||
        ignoring_suits_roots(config, intake->config_path, intake->roots, intake->root_count, err))
        return config;
    release(config);
    return NULL;
}

/* Gives false, and changes nothing, if they are broken. A NULL file takes them away. */
static bool put_rules(struct intake *intake, const struct item *item, const struct art_file *file,
                      struct error *err)
{
    struct bytes text = file ? settings_text(&file->row.facts) : (struct bytes){ 0 };
    if (is_edits(item)) {
        struct ruleset *edits = file ? edits_parse(text, err) : NULL;
        if (file && !edits)
            return false;
        catalog_put_edits(&intake->catalog, edits);
        release(edits);
        return true;
    }
    if (item->root == CONFIG_ROOT) {
        struct config *config = file ? read_config(intake, text, err) : config_default();
        if (!config)
            return false;
        catalog_put_config(&intake->catalog, config);
        release(config);
        intake->has_config = file;
    } else {
        struct ruleset *rules = file ? ruleset_parse(item->path, text, err) : NULL;
        if (file && !rules)
            return false;
        catalog_put_rules(&intake->catalog, key_of(item), rules);
        release(rules);
    }
    map_remove(&intake->salvaged_rules, item->key);
    intake->has_new_rules = true;
    return true;
}

/* Puts what a broken version says about ignoring on top of the last good rules. False if some of
 * that cannot be read. */
static bool salvage_rules(struct intake *intake, const struct item *item,
                          const struct art_file *good)
{
    struct error err;
    if (item->ignores_nothing) {
        if (map_find(intake->salvaged_rules, item->key))
            put_rules(intake, item, good, &err);
        return true;
    }
    if (!item->broken)
        return false;
    struct bytes good_text = settings_text(&good->row.facts);
    const char *text = (const char *)settings_text(&item->broken->row.facts).data;
    bool ok;
    if (item->root == CONFIG_ROOT) {
        struct config *config = config_parse(intake->config_path, good_text, &err);
        ok = config && ignoring_salvage_config(config, item->path, text) &&
             ignoring_suits_roots(config, intake->config_path, intake->roots, intake->root_count,
                                  &err);
        if (ok)
            catalog_put_config(&intake->catalog, config);
        release(config);
    } else {
        struct ruleset *rules = ruleset_parse(item->path, good_text, &err);
        ok = rules && ignoring_salvage_lines(rules, text);
        if (ok)
            catalog_put_rules(&intake->catalog, key_of(item), rules);
        release(rules);
    }
    map_set(&intake->salvaged_rules, item->key, NULL);
    intake->has_new_rules = true;
    return ok && !ignoring_is_at_fault(item->problem->message);
}

static bool has_same_content(const struct art_file *a, const struct art_file *b)
{
    return a && b ? digest_equal(a->row.content, b->row.content) : a == b;
}

/* Broken rules count as a broken file. */
static void take_new_rules(struct intake *intake, struct item *item)
{
    struct error err;
    bool is_in_force =
        has_same_content(item->file, item->before) && !map_find(intake->salvaged_rules, item->key);
    item->ignores_nothing = false;
    if (!item->file || is_in_force || put_rules(intake, item, item->file, &err))
        return;
    item->ignores_nothing =
        !ignoring_is_spoken_of((const char *)settings_text(&item->file->row.facts).data) &&
        !ignoring_is_at_fault(err.message);
    item->broken = item->file;
    item->file = NULL;
    item->problem = problem_from(item->path, &err);
}

static void mark_rules(struct intake *intake, const struct item *item, bool are_broken)
{
    /* A slip in a new rule file need not clear the screen, if nothing can leak by it. Nor is what
     * is past the limit on size a file of rules at all. */
    bool is_harmless =
        intake->has_scanned && (item->ignores_nothing ||
                                item->clues.stamp.size > source_settings.max_mebibytes * MEBIBYTE);
    bool was_broken = map_find(intake->broken_rules, item->key);
    if (are_broken == was_broken || (are_broken && is_harmless))
        return;
    intake->has_new_rules = true;
    map_remove(&intake->broken_rules, item->key);
    if (!are_broken)
        return;
    const char *path = key_of(item).path;
    struct rules_place *place = shared_new(sizeof *place + strlen(path) + 1, NULL);
    place->root = item->root;
    memcpy(place->path, path, strlen(path) + 1);
    map_give(&intake->broken_rules, item->key, place);
}

/* What an earlier run served, for a file that is broken at the start. A one-off build depends on
 * nothing but the art. */
static struct art_file *recall_last_good(struct intake *intake, const struct item *item)
{
    const struct file_row *row = map_get(intake->remembered, item->key);
    if (!intake->art_files->are_copied || !may_stand_for(row, item))
        return NULL;
    struct art_file *file = art_file_recall(intake->art_files, item->path, item->location, row);
    struct error err;
    if (holds_rules(item) ? put_rules(intake, item, file, &err)
                          : store_has(intake->art_files->store, art_file_object(file)))
        return file;
    release(file);
    return NULL;
}

/* The version to go on with, for the caller to release; or NULL. */
static struct art_file *version_in_force(struct intake *intake, const struct item *item)
{
    bool is_unusable = item->skip == SKIP_BEING_WRITTEN || (!item->skip && item->problem);
    bool keeps_last_good = item->kind == SIGHTING_FILE || (holds_rules(item) && item->problem);
    if (item->file || !is_unusable || !keeps_last_good)
        return retain(item->file);
    if (item->before)
        return may_stand_for(&item->before->row, item) ? retain(item->before) : NULL;
    return item->kind == SIGHTING_FILE ? recall_last_good(intake, item) : NULL;
}

static void look_again_soon(struct intake *intake, struct item *item)
{
    if (map_find(intake->waiting, item->key))
        return;
    bool is_retry = item->skip == SKIP_BEING_WRITTEN;
    if (is_retry)
        item->retry_after = item->retry_after ? MIN(2 * item->retry_after, GRACE) : FIRST_RETRY;
    item->grace_end = intake->applied_at + (is_retry ? item->retry_after : GRACE);
    intake->first_grace_end = MIN(intake->first_grace_end, item->grace_end);
    map_set(&intake->graces, item->key, item);
}

bool item_may_be_variant(const struct project *project, const struct item *item)
{
    const char *slash = item->kind == SIGHTING_FILE ? strchr(item->path, '/') : NULL;
    struct variant variant;
    return slash &&
           variant_named(&project->config->variants, item->path, slash - item->path, &variant) &&
           !skip_by_name(item->path);
}

void item_put_file(struct catalog *catalog, const struct item *item, const struct art_file *file)
{
    const struct facts *facts = &file->row.facts;
    catalog_put_file(catalog, key_of(item), file, facts->size, facts_pixel_step(facts),
                     facts_links(facts));
}

void item_stand_in(struct intake *intake, struct catalog *catalog, const struct item *item)
{
    struct art_file *stand_in =
        art_file_recall(intake->art_files, key_of(item).path, item->location,
                        &(struct file_row){ .facts.kind = &source_unread });
    item_put_file(catalog, item, stand_in);
    release(stand_in);
}

static char *ignored_key(const struct intake *intake, const struct item *item)
{
    struct variant variant;
    char *name = project_name_of(&intake->catalog.project, item->root, item->path, &variant);
    char *key = xformat("%s" KEY_JOIN "%s", name, item->key);
    free(name);
    return key;
}

void item_index_if_ignored(struct intake *intake, const struct item *item, bool is_added)
{
    if (!item || (is_added && item->admission.skip != SKIP_IGNORED))
        return;
    char *key = ignored_key(intake, item);
    if (is_added)
        map_set(&intake->ignored, key, item);
    else
        map_remove(&intake->ignored, key);
    free(key);
}

static void put_art(struct intake *intake, struct item *item, struct art_file *file)
{
    const struct item *old = map_get(intake->exceptions, item->key);
    bool is_ignored = item->kind == SIGHTING_FILE && item->admission.skip == SKIP_IGNORED;
    bool has_stand_in = old && old->has_stand_in;
    item->has_stand_in = is_ignored && !file;
    if (file && file != item->before)
        item_put_file(&intake->catalog, item, file);
    else if (!file && !is_ignored)
        catalog_put_file(&intake->catalog, key_of(item), NULL, (struct size){ 0 }, 0, NULL);
    else if (!file && !has_stand_in)
        item_stand_in(intake, &intake->catalog, item);

    item_index_if_ignored(intake, old, false);
    if (item->kind == SIGHTING_FILE &&
        (!item->file || is_ignored || row_was_asked_for(&item->file->row))) {
        map_set(&intake->exceptions, item->key, item);
        item_index_if_ignored(intake, item, true);
    } else {
        map_remove(&intake->exceptions, item->key);
    }
}

static struct problem *passed_over(const struct intake *intake, struct file_key key, enum skip skip)
{
    return admission_refusal(&intake->catalog.project, key.root, key.path, skip);
}

static void put_problem(struct intake *intake, const struct item *item, bool has_version)
{
    struct file_key key = key_of(item);
    /* A save that is under way changes nothing, not even the error that it may be mending. */
    if (item->skip == SKIP_BEING_WRITTEN && has_version)
        return;
    enum skip skip = item->admission.skip ? item->admission.skip : item->skip;
    struct problem *problem = retain(item->problem);
    if (skip == SKIP_BEING_WRITTEN && !intake->art_files->are_copied &&
        !path_has_extension(key.path, ".log"))
        problem = problem_new(SEVERITY_ERROR, key.path, 0,
                              "is still being written by another program; build again once it "
                              "has been closed, or ignore it with a rule");
    else if (skip && !problem)
        problem = passed_over(intake, key, skip);
    catalog_put_problem(&intake->catalog, key, problem);
    release(problem);
}

static void put_rule_file(struct intake *intake, const struct item *item,
                          const struct art_file *file)
{
    struct error err;
    bool is_unusable = item->problem || (item->skip && !intake->has_scanned);
    if (!file && !is_unusable && item->before)
        put_rules(intake, item, NULL, &err);
    if (is_edits(item) || (file && item->skip == SKIP_BEING_WRITTEN))
        return;
    bool may_leak = is_unusable;
    if (file)
        may_leak =
            item->problem && item->kind == SIGHTING_FILE && !salvage_rules(intake, item, file);
    else if (item->root == CONFIG_ROOT && intake->has_config)
        may_leak = item->broken && !item->ignores_nothing;
    mark_rules(intake, item, may_leak);
}

/* A config, or its edits, that lies in a root and is not the one in use. */
static void put_unused_config(struct intake *intake, struct item *item)
{
    if (item->skip == SKIP_BEING_WRITTEN)
        return;
    if (item->kind == SIGHTING_FILE && item_is_in_use(intake, item->location)) {
        /* It has just come into use, and is heard of as the config from now on. */
        item->kind = SIGHTING_GONE;
        set_problem(item, NULL);
        map_remove(&intake->files, item->key);
    }
    if (item->kind == SIGHTING_FILE)
        map_set(&intake->unused_configs, item->key, item);
    else
        map_remove(&intake->unused_configs, item->key);
    if (item->kind == SIGHTING_FILE && is_edits(item))
        set_problem(item,
                    problem_new(SEVERITY_WARNING, item->path, 0,
                                "is not read, since it does not lie beside the config in use"));
    if (is_edits(item))
        return;
    if (item->kind == SIGHTING_FILE && item->file)
        set_problem(item, ignoring_unused_config(item->path, item->location,
                                                 settings_text(&item->file->row.facts)));
    mark_rules(intake, item, item->problem && item->problem->severity == SEVERITY_ERROR);
}

static void put_version(struct intake *intake, struct item *item)
{
    struct art_file *file = version_in_force(intake, item);
    if (file)
        map_set(&intake->files, item->key, file);
    else
        map_remove(&intake->files, item->key);

    if (!item_is_settings(item))
        put_art(intake, item, file);
    else if (holds_rules(item))
        put_rule_file(intake, item, file);
    else
        put_unused_config(intake, item);
    intake->has_withdrawn |= item->before && (item->admission.skip || (item->skip && !file));
    put_problem(intake, item, file);

    if (intake->has_scanned && item->saved_at && !has_same_content(file, item->before))
        intake->saved_at =
            intake->saved_at ? MIN(intake->saved_at, item->saved_at) : item->saved_at;
    release(file);
}

void item_apply(struct intake *intake, struct item *item)
{
    if (holds_rules(item))
        take_new_rules(intake, item);
    /* New rules get no grace, for what they cover would be served meanwhile. */
    bool are_new_rules = holds_rules(item) && item->problem &&
                         (!item->before || (item->broken && !item->ignores_nothing));
    bool gets_grace = !item->file && !item->skip && !item->is_final && !are_new_rules;
    if (!gets_grace)
        put_version(intake, item);
    if (gets_grace || item->must_be_read_again ||
        (item->skip == SKIP_BEING_WRITTEN && intake->art_files->are_copied))
        look_again_soon(intake, item);
    item->must_be_read_again = false;
    release(item->before);
    release(item->file);
    release(item->broken);
    item->before = item->file = item->broken = NULL;
}
