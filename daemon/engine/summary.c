#include "engine/summary.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "plan/copies.h"
#include "project/names.h"
#include "project/rulebook.h"

enum { EXAMPLES = 3, MANY_PAGES = 24 };

/* Takes over the text. File names may hold anything, and a terminal would act on some of it. */
static void add_line(json_t *lines, char *text)
{
    char *printable = name_printable(text);
    for (char *c = printable; *c; c++)
        if ((unsigned char)*c < ' ' || *c == 0x7f)
            *c = '?';
    json_array_append_new(lines, json_string(printable));
    free(printable);
    free(text);
}

struct counted {
    char text[48];
};

static struct counted counted(size_t count, const char *one, const char *many)
{
    struct counted counted;
    snprintf(counted.text, sizeof counted.text, "%zu %s", count, count == 1 ? one : many);
    return counted;
}

static void add_contents(json_t *lines, const struct snapshot *snapshot)
{
    size_t frames = 0, pages = 0;
    MAP_EACH (entry, snapshot->atlases) {
        const struct atlas *atlas = entry->value;
        frames += atlas->frame_count;
        pages += atlas->page_count;
    }
    add_line(lines,
             xformat("%s: %s, %s, %s, %s", snapshot->profile.name,
                     counted(map_count(snapshot->atlases), "atlas", "atlases").text,
                     counted(frames, "frame", "frames").text, counted(pages, "page", "pages").text,
                     counted(map_count(snapshot->files), "file", "files").text));
}

/* The first few keys, each with its value where that is a text. The caller frees it. */
static char *some_of(const struct map *items)
{
    char *list = xstrdup("");
    size_t shown = 0;
    MAP_EACH (entry, items) {
        char *longer = shown == EXAMPLES
                           ? xformat("%s and %zu more", list, map_count(items) - shown)
                           : xformat("%s%s%s%s", list, shown ? ", " : "", entry->key,
                                     entry->value ? (const char *)entry->value : "");
        free(list);
        list = longer;
        if (shown++ == EXAMPLES)
            break;
    }
    return list;
}

static void add_list(json_t *lines, const char *what, const char *why, const struct map *items)
{
    char *examples = some_of(items);
    add_line(lines, xformat("%s, %zu (%s): %s", what, map_count(items), why, examples));
    free(examples);
}

static void add_passed_over(json_t *lines, const struct map *problems)
{
    struct map *reasons = NULL, *advised = NULL;
    MAP_EACH (entry, problems) {
        const struct problem *problem = entry->value;
        if (problem->severity != SEVERITY_SKIPPED)
            continue;
        const char *advice = strstr(problem->message, SKIP_ADVICE);
        int length = advice ? (int)(advice - problem->message) : (int)strlen(problem->message);
        char *reason = xformat("%.*s", length, problem->message);
        struct map *paths = retain(map_get(reasons, reason));
        map_remove(&reasons, reason);
        map_set(&paths, problem->path, NULL);
        map_give(&reasons, reason, paths);
        if (advice && !map_find(advised, reason))
            map_set(&advised, reason, problem);
        free(reason);
    }
    MAP_EACH (entry, reasons) {
        add_list(lines, "passed over", entry->key, entry->value);
        const struct problem *example = map_get(advised, entry->key);
        if (example)
            add_line(lines, xformat("  %s: %s", example->path,
                                    example->message + strlen(entry->key) + strlen(SKIP_ADVICE)));
    }
    release(advised);
    release(reasons);
}

/* Pictures by name, each with a file that names it. */
struct named_pictures {
    struct map *packed; /* They are frames too. */
    struct map *shared; /* A map or font has them too. */
};

static bool is_in_map_or_font(const struct project *project, const char *name)
{
    char *prefix = xformat("%s" KEY_JOIN, name);
    bool is_in = false;
    MAP_EACH_WITH_PREFIX (entry, project->linkers, prefix) {
        const struct linker *linker = entry->value;
        if (linker->role == LINK_OWNS || linker->role == LINK_OWNS_OR_REGION)
            is_in |= version_facts(map_get(project->versions, linker->from_key))->kind->yield ==
                     YIELDS_FILES;
    }
    free(prefix);
    return is_in;
}

/* Those of which a rule says `as` leave nothing to choose. */
static void list_named_pictures(const struct snapshot *snapshot, struct named_pictures *named)
{
    const struct project *project = &snapshot->project;
    MAP_EACH (entry, snapshot->files) {
        const struct asset *copy = ((const struct loose_file *)entry->value)->asset;
        if (!copy->is_copy)
            continue;
        const char *name = copy->version->name;
        const struct asset *own = map_get(snapshot->assets, name);
        struct map **list = own && *own->atlas                 ? &named->packed
                            : is_in_map_or_font(project, name) ? &named->shared
                                                               : NULL;
        if (!list || map_find(*list, name))
            continue;
        struct treatment treatment = rulebook_decide(project, name);
        struct map *askers =
            treatment.as ? NULL : copies_asked_for(project, &snapshot->profile, name, &treatment);
        const struct map *first = map_next(askers, "", NULL);
        if (first) {
            const struct linker *linker = first->value;
            const struct version *from = map_get(project->versions, linker->from_key);
            char *asker = xformat(" (named by %s)", from->path);
            map_give(list, name, shared_text(asker));
            free(asker);
        }
        release(askers);
    }
}

static void add_named_pictures(json_t *lines, const struct map *snapshots)
{
    struct named_pictures named = { 0 };
    MAP_EACH (entry, snapshots)
        list_named_pictures(entry->value, &named);
    if (named.packed) {
        add_list(lines, "shipped twice", "as a frame and as a file", named.packed);
        add_line(lines,
                 xformat("  to ship one form, add a rule such as glob=%s:as=file, or as=frame",
                         map_next(named.packed, "", NULL)->key));
    }
    if (named.shared) {
        add_list(lines, "not rescaled", "nor are the maps and fonts that use them", named.shared);
        add_line(
            lines,
            xformat("  if that file does not load the picture, add a rule such as glob=%s:as=frame",
                    map_next(named.shared, "", NULL)->key));
    }
    release(named.packed);
    release(named.shared);
}

static void add_large_atlases(json_t *lines, const struct map *snapshots)
{
    struct map *large = NULL;
    MAP_EACH (snapshot, snapshots) {
        MAP_EACH (entry, ((const struct snapshot *)snapshot->value)->atlases) {
            size_t pages = ((const struct atlas *)entry->value)->page_count;
            char note[48];
            snprintf(note, sizeof note, " (%zu pages)", pages);
            if (pages >= MANY_PAGES && !map_find(large, entry->key))
                map_give(&large, entry->key, shared_text(note));
        }
    }
    char *examples = some_of(large);
    if (large)
        add_line(lines,
                 xformat("hint: a game loads an atlas whole; the rule atlas={dir} would split "
                         "%s by folder",
                         examples));
    free(examples);
    release(large);
}

json_t *summary_of_profiles(const struct map *snapshots)
{
    json_t *lines = json_array();
    MAP_EACH (entry, snapshots)
        add_contents(lines, entry->value);
    add_named_pictures(lines, snapshots);
    add_large_atlases(lines, snapshots);
    return lines;
}

json_t *summary_of_all(const struct engine_state *state, json_t *profile_lines)
{
    json_t *lines = json_array();
    add_line(lines, xformat("config: %s", state->config_path ? state->config_path : "none"));
    json_array_extend(lines, profile_lines);
    json_decref(profile_lines);
    add_passed_over(lines, state->problems);
    return lines;
}
