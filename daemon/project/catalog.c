#include "project/catalog.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/path.h"
#include "os/path.h"
#include "project/alternates.h"
#include "project/edits.h"
#include "project/groups.h"
#include "project/maps.h"
#include "project/names.h"
#include "project/speeds.h"

/* Two files may differ only in how their accents are spelled. The composed one sorts first. */
static char *text_of(struct file_key key)
{
    if (!key.on_disk || strcmp(key.on_disk, key.path) == 0)
        return xformat("%0*d/%s", ROOT_DIGITS, key.root, key.path);
    struct digest_hex spelling = digest_hex(digest_of(key.on_disk, strlen(key.on_disk)));
    return xformat("%0*d~%s/%s", ROOT_DIGITS, key.root, spelling.text, key.path);
}

static struct file_key key_of(const char *text)
{
    return (struct file_key){ .root = atoi(text), .path = strchr(text, '/') + 1 };
}

void catalog_init(struct catalog *catalog, struct config *config)
{
    *catalog = (struct catalog){ .project.config = retain(config), .has_new_config = true };
}

void catalog_clear(struct catalog *catalog)
{
    links_clear(&catalog->links, &catalog->project);
    portability_clear(&catalog->portability);
    project_clear(&catalog->project);
    release(catalog->committed_edits);
    struct map **maps[] = { &catalog->stale_names,        &catalog->files,
                            &catalog->committed_files,    &catalog->rulesets,
                            &catalog->committed_rulesets, &catalog->problems,
                            &catalog->changed_problems,   &catalog->device_paths,
                            &catalog->overlaps,           &catalog->match_counts,
                            &catalog->idle_rules,         &catalog->counted_skips,
                            &catalog->config_warnings };
    for (size_t i = 0; i < ARRAY_LEN(maps); i++)
        map_clear(maps[i]);
}

static void put(struct map **map, struct file_key key, const void *value)
{
    char *text = text_of(key);
    if (value)
        map_set(map, text, value);
    else
        map_remove(map, text);
    free(text);
}

static void version_clear(void *block)
{
    struct version *version = block;
    free(version->path);
    free(version->name);
    release(version->file);
}

static struct version *version_new(struct file_key key, const void *file, struct size size,
                                   int pixel_step, const json_t *links)
{
    struct version *version = shared_new(sizeof *version, version_clear);
    *version = (struct version){ .root = key.root,
                                 .path = xstrdup(key.path),
                                 .size = size,
                                 .pixel_step = pixel_step,
                                 .links = links,
                                 .file = retain(file) };
    return version;
}

void catalog_put_file(struct catalog *catalog, struct file_key key, const void *file,
                      struct size size, int pixel_step, const json_t *links)
{
    struct version *version = file ? version_new(key, file, size, pixel_step, links) : NULL;
    put(&catalog->files, key, version);
    release(version);
}

void catalog_put_rules(struct catalog *catalog, struct file_key key, const struct ruleset *rules)
{
    put(&catalog->rulesets, key, rules);
}

void catalog_put_problem(struct catalog *catalog, struct file_key key, struct problem *problem)
{
    char *text = text_of(key);
    if (problem || map_find(catalog->problems, text))
        map_set(&catalog->changed_problems, text, NULL);
    problems_put(&catalog->problems, text, retain(problem));
    free(text);
}

void catalog_put_edits(struct catalog *catalog, struct ruleset *edits)
{
    release(catalog->project.edits);
    catalog->project.edits = retain(edits);
}

void catalog_put_config(struct catalog *catalog, struct config *config)
{
    if (digest_equal(config->digest, catalog->project.config->digest))
        return;
    release(catalog->project.config);
    catalog->project.config = retain(config);
    catalog->has_new_config = true;
}

/* Top-level folders are variants only in a root where two of them hold the same path. */
static void count_device_path(void *context, const char *text, void *old_file, void *new_file)
{
    struct catalog *catalog = context;
    struct file_key key = key_of(text);
    const char *slash = strchr(key.path, '/');
    struct variant variant;
    if (!old_file == !new_file || !slash ||
        !variant_named(&catalog->project.config->variants, key.path, slash - key.path, &variant))
        return;

    char root[ROOT_DIGITS + 1];
    snprintf(root, sizeof root, "%.*s", ROOT_DIGITS, text);
    char *below = xformat("%s%s", root, slash);
    int holders = map_tally(&catalog->device_paths, below, new_file ? +1 : -1);
    free(below);
    if (holders != (new_file ? 2 : 1))
        return;
    if (map_tally(&catalog->overlaps, root, new_file ? +1 : -1) == 0)
        map_remove(&catalog->project.device_folders, root);
    else if (!map_find(catalog->project.device_folders, root))
        map_set(&catalog->project.device_folders, root, NULL);
}

static void count_spelling(void *context, const char *text, void *old_file, void *new_file)
{
    struct catalog *catalog = context;
    struct file_key key = key_of(text);
    if (!old_file == !new_file)
        return;
    char *copy = xformat("%.*s", (int)(key.path - text), text);
    portability_count(&catalog->portability, key.root, key.path, copy, new_file ? +1 : -1,
                      &catalog->project.problems);
    free(copy);
}

static void show_config_warning(void *project, const char *key, void *old_warning, void *warning)
{
    (void)old_warning;
    problems_put(&((struct project *)project)->problems, key, retain(warning));
}

/* With every file that is made from it, however indirectly. */
static void make_stale(struct catalog *catalog, const char *name, struct map **visited)
{
    map_set(&catalog->stale_names, name, NULL);
    if (!catalog->project.linkers || map_find(*visited, name))
        return;
    map_set(visited, name, NULL);
    char *prefix = xformat("%s" KEY_JOIN, name);
    MAP_EACH_WITH_PREFIX (entry, catalog->project.linkers, prefix) {
        const struct linker *linker = entry->value;
        if (linker->role == LINK_MENTIONS)
            break;
        const struct version *from = map_get(catalog->project.versions, linker->from_key);
        make_stale(catalog, from->name, visited);
    }
    free(prefix);
}

static void resolve_links(struct catalog *catalog)
{
    struct map *relinked = links_resolve(&catalog->links, &catalog->project, &catalog->stale_names);
    struct map *visited = NULL;
    MAP_EACH (entry, relinked)
        make_stale(catalog, entry->key, &visited);
    release(visited);
    release(relinked);
}

struct tally {
    struct catalog *catalog;
    int change;
    bool may_be_alternate;
    const struct ruleset *only; /* Or NULL. Other rules are not counted. */
};

/* What in a rule picks files, and may pick none. */
enum picker { BY_GLOB, BY_REALRECT };

static char *picker_key(const struct ruleset *ruleset, const struct rule *rule, enum picker picker)
{
    return xformat("%p %zu %d", (const void *)ruleset, (size_t)(rule - ruleset->rules), picker);
}

/* Takes over the key. */
static void count_pick(const struct tally *tally, char *key)
{
    int count = map_tally(&tally->catalog->match_counts, key, tally->change);
    tally->catalog->must_review_rules |= count == 0 || (count == 1 && tally->change > 0);
    free(key);
}

static void count_match(void *context, const struct ruleset *ruleset, const struct rule *rule,
                        const char *path, size_t folder_length)
{
    (void)folder_length;
    struct tally *tally = context;
    if (tally->only && ruleset != tally->only)
        return;
    if (rule_names_for_realrect(rule, path))
        count_pick(tally, picker_key(ruleset, rule, BY_REALRECT));
    if (!rule_matches(rule, path))
        return;
    count_pick(tally, picker_key(ruleset, rule, BY_GLOB));
    tally->may_be_alternate |= rule->treatment.alternates[0] != 0;
}

static void index_file(void *context, const char *text, void *old_file, void *new_file)
{
    struct catalog *catalog = context;
    struct project *project = &catalog->project;
    const struct version *unnamed = new_file ? new_file : old_file;
    struct version *version = version_new(key_of(text), unnamed->file, unnamed->size,
                                          unnamed->pixel_step, unnamed->links);
    version->name = project_name_of(project, version->root, version->path, &version->variant);
    char *key = xformat("%s" KEY_JOIN "%s", version->name, text);

    const struct version *old = retain(map_get(project->versions, key));
    struct tally tally = { catalog, .change = (new_file != NULL) - (old != NULL) };
    rulebook_visit(project, version->name, count_match, &tally);
    if (tally.may_be_alternate)
        alternates_remove(project, version->name, &catalog->stale_sets);
    if (new_file)
        map_set(&project->versions, key, version);
    else
        map_remove(&project->versions, key);
    links_put(&catalog->links, project, key, old, new_file ? version : NULL, &catalog->stale_names);
    release(old);
    if (tally.may_be_alternate)
        alternates_add(project, version->name, &catalog->stale_sets);

    struct map *visited = NULL;
    make_stale(catalog, version->name, &visited);
    release(visited);
    free(key);
    release(version);
}

static void index_ruleset(void *context, const char *text, void *old_rules, void *new_rules)
{
    (void)old_rules;
    struct catalog *catalog = context;
    struct file_key file = key_of(text);
    struct variant variant;
    char *name = project_name_of(&catalog->project, file.root, file.path, &variant);
    /* The first root has the last word. */
    char *key = xformat("%.*s" KEY_JOIN "%0*d%s", (int)(path_name(name) - name), name, ROOT_DIGITS,
                        LAST_ROOT - file.root, file.path);
    map_set(&catalog->project.rulesets, key, new_rules);
    free(key);
    free(name);
}

static void warn_if_idle(struct catalog *catalog, const struct ruleset *ruleset,
                         const struct rule *rule, enum picker picker, struct map **idle)
{
    const char *text = picker == BY_REALRECT ? rule->realrect_name
                       : rule->file          ? rule->file
                                             : rule->glob;
    char *key = picker_key(ruleset, rule, picker);
    if (text && !map_find(catalog->match_counts, key)) {
        map_set(idle, key, NULL);
        problems_put(
            &catalog->project.problems, key,
            problem_new(
                SEVERITY_WARNING, ruleset->path, rule->line, "the %s \"%s\" matches no file%s",
                picker == BY_REALRECT ? "realrect's name"
                : rule->file          ? "name"
                                      : "glob",
                text,
                path_top_length(PATH_STYLE_WINDOWS, text) > 1
                    ? "; it cannot start at a drive or a share, so write it from the root down"
                    : ""));
    }
    free(key);
}

static void warn_of_idle_rules(struct catalog *catalog, const struct ruleset *ruleset,
                               struct map **idle)
{
    for (size_t i = 0; ruleset && i < ruleset->count; i++) {
        warn_if_idle(catalog, ruleset, &ruleset->rules[i], BY_GLOB, idle);
        warn_if_idle(catalog, ruleset, &ruleset->rules[i], BY_REALRECT, idle);
    }
}

static void review_rules(struct catalog *catalog)
{
    struct map *idle = NULL;
    warn_of_idle_rules(catalog, catalog->project.config->rules, &idle);
    warn_of_idle_rules(catalog, catalog->project.edits, &idle);
    MAP_EACH (entry, catalog->rulesets)
        warn_of_idle_rules(catalog, entry->value, &idle);
    MAP_EACH (entry, catalog->idle_rules)
        if (!map_find(idle, entry->key))
            map_remove(&catalog->project.problems, entry->key);
    release(catalog->idle_rules);
    catalog->idle_rules = idle;
    catalog->must_review_rules = false;
}

/* A rule that matches only files that are passed over is not idle. A folder stands for its files.
 */
static void tally_skipped(struct tally tally, const char *text)
{
    const struct project *project = &tally.catalog->project;
    struct file_key key = key_of(text);
    struct variant variant;
    char *name = project_name_of(project, key.root, key.path, &variant);
    char *inside = xformat("%s/*", name);
    rulebook_visit(project, name, count_match, &tally);
    if (name_is_hidden(path_name(name), true))
        rulebook_visit(project, inside, count_match, &tally);
    free(inside);
    free(name);
}

static void count_skipped(struct catalog *catalog, const char *text, bool is_skipped)
{
    if (is_skipped == (map_find(catalog->counted_skips, text) != NULL))
        return;
    if (is_skipped)
        map_set(&catalog->counted_skips, text, NULL);
    else
        map_remove(&catalog->counted_skips, text);
    tally_skipped((struct tally){ catalog, .change = is_skipped ? +1 : -1 }, text);
}

static void show_problem(struct catalog *catalog, const char *text)
{
    struct problem *problem = map_get(catalog->problems, text);
    struct file_key key = key_of(text);
    count_skipped(catalog, text, problem && problem->severity == SEVERITY_SKIPPED);
    if (problem && problem->severity != SEVERITY_SKIPPED && key.root != CONFIG_ROOT &&
        strcasecmp(path_name(key.path), RULES_NAME) != 0) {
        struct variant variant;
        char *name = project_name_of(&catalog->project, key.root, key.path, &variant);
        /* An unused config matters unless its whole folder is ignored. */
        if (name_is_settings(name))
            memcpy(name + (path_name(name) - name), "*", 2);
        if (rulebook_decide(&catalog->project, name).ignore == CHOICE_YES)
            problem = NULL;
        free(name);
    }
    problems_put(&catalog->project.problems, text, retain(problem));
}

/* Settings reach so far that every name is planned again. That is quick, and only what comes out
 * differently is rebuilt. */
static void start_afresh(struct catalog *catalog)
{
    struct project *project = &catalog->project;
    project_list_names(project, "", &catalog->stale_names);
    map_clear(&project->versions);
    links_clear(&catalog->links, project);
    map_clear(&project->rulesets);
    map_clear(&project->alternates);
    map_clear(&catalog->match_counts);
    map_clear(&catalog->counted_skips);
    map_clear(&catalog->committed_files);
    map_diff(NULL, catalog->rulesets, index_ruleset, catalog);
    maps_index_rules(project);
    speeds_index_rules(project);
    MAP_EACH (entry, catalog->problems)
        map_set(&catalog->changed_problems, entry->key, NULL);
    catalog->must_review_rules = true;
}

static void count_edit_matches(struct catalog *catalog)
{
    const struct ruleset *old = catalog->committed_edits, *edits = catalog->project.edits;
    for (size_t i = 0; old && i < old->count; i++) {
        char *key = picker_key(old, &old->rules[i], BY_GLOB);
        map_remove(&catalog->match_counts, key);
        free(key);
    }
    if (!edits)
        return;
    struct tally tally = { catalog, .change = +1, .only = edits };
    for (const struct rule *rule = edits->rules; rule != edits->rules + edits->count; rule++) {
        char *prefix = rule->file ? xformat("%s" KEY_JOIN, rule->file) : xstrdup("");
        MAP_EACH_WITH_PREFIX (entry, rule->speed_of ? NULL : catalog->project.versions, prefix)
            count_match(&tally, edits, rule, ((const struct version *)entry->value)->name, 0);
        free(prefix);
    }
    MAP_EACH (entry, catalog->counted_skips)
        tally_skipped(tally, entry->key);
}

/* An edit by eye is to show at once, so only its own files go stale. False if one may be for any.
 */
static bool take_edits(struct catalog *catalog)
{
    if (catalog->committed_edits == catalog->project.edits)
        return true;
    if (!edits_list_changed(catalog->committed_edits, catalog->project.edits,
                            &catalog->stale_names))
        return false;
    count_edit_matches(catalog);
    speeds_index_rules(&catalog->project);
    catalog->must_review_rules = true;
    return true;
}

void catalog_commit(struct catalog *catalog)
{
    struct project *project = &catalog->project;
    map_diff(catalog->committed_files, catalog->files, count_spelling, catalog);
    map_diff(catalog->config_warnings, project->config->warnings, show_config_warning, project);
    map_assign(&catalog->config_warnings, project->config->warnings);

    struct map *device_folders = retain(project->device_folders);
    if (catalog->has_new_config) {
        map_clear(&catalog->device_paths);
        map_clear(&catalog->overlaps);
        map_clear(&project->device_folders);
    }
    map_diff(catalog->has_new_config ? NULL : catalog->committed_files, catalog->files,
             count_device_path, catalog);
    if (catalog->has_new_config || device_folders != project->device_folders ||
        catalog->rulesets != catalog->committed_rulesets || !take_edits(catalog))
        start_afresh(catalog);
    release(device_folders);
    catalog->has_new_config = false;

    map_diff(catalog->committed_files, catalog->files, index_file, catalog);
    resolve_links(catalog);
    map_assign(&catalog->committed_files, catalog->files);
    map_assign(&catalog->committed_rulesets, catalog->rulesets);
    alternates_list_members(project, catalog->stale_sets, &catalog->stale_names);
    map_clear(&catalog->stale_sets);
    groups_update(project, &catalog->stale_names);
    maps_spread_staleness(project, &catalog->stale_names);

    MAP_EACH (entry, catalog->changed_problems)
        show_problem(catalog, entry->key);
    map_clear(&catalog->changed_problems);
    if (catalog->must_review_rules)
        review_rules(catalog);
    struct ruleset *old_edits = catalog->committed_edits;
    catalog->committed_edits = retain(project->edits);
    release(old_edits);
}
