#include "export/spellings.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "base/path.h"
#include "os/path.h"
#include "project/portability.h"
#include "project/problem.h"
#include "protocol/built.h"

#define WAYPOINT ".atlasd-renaming"

/* A shared block. */
struct asked_output {
    struct digest id;
    char path[];
};

static bool disk_ignores_case(const char *folder)
{
    char name[] = BUILT_LIST;
    for (char *c = name; *c; c++)
        *c = (char)toupper(*c);
    return folder_has(folder, name);
}

void spellings_open(struct spellings *spellings, const struct fence *fence,
                    const struct map *listing)
{
    *spellings =
        (struct spellings){ .fence = fence, .ignores_case = disk_ignores_case(fence->path) };
    MAP_EACH (entry, spellings->ignores_case ? listing : NULL) {
        char *folded = path_fold(entry->key);
        map_give(&spellings->listed, folded, shared_text(entry->key));
        free(folded);
    }
}

void spellings_close(struct spellings *spellings)
{
    release(spellings->listed);
    release(spellings->asked);
}

/* The first output that folds as the path does, and is spelled otherwise. */
static const struct asked_output *other_spelling(const struct spellings *spellings,
                                                 const char *path)
{
    char *folded = path_fold(path), *prefix = xformat("%s" KEY_JOIN, folded);
    const struct asked_output *found = NULL;
    MAP_EACH_WITH_PREFIX (entry, spellings->asked, prefix)
        if (!found && strcmp(((const struct asked_output *)entry->value)->path, path) != 0)
            found = entry->value;
    free(prefix);
    free(folded);
    return found;
}

bool spellings_add(struct spellings *spellings, const char *path, struct digest id)
{
    char *folded = path_fold(path), *key = xformat("%s" KEY_JOIN "%s", folded, path);
    size_t size = strlen(path) + 1;
    struct asked_output *asked = shared_new(sizeof *asked + size, NULL);
    asked->id = id;
    memcpy(asked->path, path, size);
    map_give(&spellings->asked, key, asked);
    free(key);
    free(folded);

    struct error err;
    char *unholdable =
        PATH_STYLE_HERE == PATH_STYLE_WINDOWS ? portability_unholdable_start(path, &err) : NULL;
    const struct asked_output *other =
        spellings->ignores_case ? other_spelling(spellings, path) : NULL;
    bool fits = !unholdable && (!other || digest_equal(other->id, id));
    free(unholdable);
    return fits;
}

bool spellings_is_own(const struct spellings *spellings, const char *path)
{
    if (!spellings->ignores_case)
        return false;
    char *folded = path_fold(path);
    bool is_own = map_find(spellings->listed, folded) || other_spelling(spellings, path);
    free(folded);
    return is_own;
}

/* Disks differ in which letters they fold. Not by inode, since a share may give one to each
 * spelling. */
static bool lead_to_one_file(const struct fence *fence, const char *a, const char *b)
{
    struct fs_info first, second;
    return fs_info_at(fence->fd, a, 0, &first) && fs_info_at(fence->fd, b, 0, &second) &&
           first.stamp.size == second.stamp.size && first.stamp.mtime == second.stamp.mtime;
}

bool spellings_is_in_use(const struct spellings *spellings, const char *listed_path)
{
    const struct asked_output *output =
        spellings->ignores_case ? other_spelling(spellings, listed_path) : NULL;
    return output && lead_to_one_file(spellings->fence, listed_path, output->path);
}

static void add_with_folders(struct map **paths, const char *path)
{
    char *way = xstrdup(path);
    for (char *slash = way; slash && !map_find(*paths, way);) {
        map_set(paths, way, NULL);
        if ((slash = strrchr(way, '/')))
            *slash = 0;
    }
    free(way);
}

/* By way of a third name, since some systems do nothing where both names lead to one file. */
static bool rename_case(const struct fence *fence, const char *from, const char *to,
                        size_t *changes, struct error *err)
{
    int folder = fence_enter(fence, to, false, err);
    if (folder < 0 || !fs_exists(folder, path_name(from))) {
        fs_close(folder);
        return true;
    }
    bool ok = fs_rename(folder, path_name(from), WAYPOINT);
    bool were_two = ok && fs_exists(folder, path_name(to));
    ok = ok && fs_rename(folder, WAYPOINT, path_name(were_two ? from : to));
    if (!ok) {
        error_set(err, errno, "cannot be renamed to %s", path_name(to));
        error_set(err, 0, "%s: %s", path_shown(from).text, err->message);
        fs_rename(folder, WAYPOINT, path_name(from));
    }
    *changes += ok && !were_two;
    fs_close(folder);
    return ok;
}

bool spellings_rename(const struct spellings *spellings, const struct map *listing, size_t *changes,
                      struct error *err)
{
    if (!spellings->ignores_case)
        return true;
    struct map *old = NULL, *new = NULL, *by_folded = NULL;
    MAP_EACH (entry, listing)
        add_with_folders(&old, entry->key);
    MAP_EACH (entry, spellings->asked)
        add_with_folders(&new, ((const struct asked_output *)entry->value)->path);
    MAP_EACH (entry, new) {
        char *folded = path_fold(entry->key);
        map_give(&by_folded, folded, shared_text(entry->key));
        free(folded);
    }
    bool ok = true;
    MAP_EACH (entry, old) {
        char *folded = ok && !map_find(new, entry->key) ? path_fold(entry->key) : NULL;
        const char *to = folded ? map_get(by_folded, folded) : NULL;
        if (to && strcmp(path_name(entry->key), path_name(to)) != 0)
            ok = rename_case(spellings->fence, entry->key, to, changes, err);
        free(folded);
    }
    release(by_folded);
    release(new);
    release(old);
    return ok;
}

/* A format reports its own clashes, by their paths below its folder. */
static bool is_reported(const struct map *failed_paths, const char *path)
{
    for (const char *slash = path; (slash = strchr(slash, '/'));)
        if (map_find(failed_paths, ++slash))
            return true;
    return false;
}

/* Each name once, though it be in every profile and format. Where the file can be written, the game
 * runs. */
static void report_unholdable(const char *path, struct map **found)
{
    struct error err;
    char *start = portability_unholdable_start(path, &err);
    if (start && !map_find(*found, path_name(start)))
        map_give(
            found, path_name(start),
            PATH_STYLE_HERE == PATH_STYLE_WINDOWS
                ? problem_new(SEVERITY_ERROR, start, 0,
                              "cannot be written, since %s; rename what it is made from",
                              err.message)
                : problem_new(SEVERITY_WARNING, start, 0,
                              "cannot be shipped on Windows, since %s; rename what it is made from",
                              err.message));
    free(start);
}

/* Two spellings of the same bytes are no clash: texts may spell one picture in both. */
static const struct asked_output *rival_of(const struct spellings *spellings,
                                           const struct asked_output *output)
{
    const struct asked_output *other = other_spelling(spellings, output->path);
    if (other && strcmp(other->path, output->path) < 0 && !digest_equal(other->id, output->id))
        return other;
    char *folded = path_fold(output->path), *prefix = xformat("%s/", folded);
    const struct map *inside = map_next(spellings->asked, prefix, NULL);
    free(prefix);
    free(folded);
    return inside ? inside->value : NULL;
}

void spellings_report(const struct spellings *spellings, struct map **problems)
{
    struct map *failed_paths = NULL, *found = NULL;
    MAP_EACH (entry, *problems) {
        const struct problem *problem = entry->value;
        if (problem->severity == SEVERITY_ERROR)
            map_set(&failed_paths, problem->path, NULL);
    }
    MAP_EACH (entry, spellings->asked) {
        const struct asked_output *output = entry->value, *rival = rival_of(spellings, output);
        report_unholdable(output->path, &found);
        if (rival && !is_reported(failed_paths, output->path))
            map_give(&found, entry->key,
                     problem_new(SEVERITY_ERROR, output->path, 0,
                                 "would be in the way of %s on Windows and macOS, which ignore "
                                 "case; rename what one of them is made from",
                                 rival->path));
    }
    problems_collect(problems, found);
    release(found);
    release(failed_paths);
}
