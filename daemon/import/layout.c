#include "import/layout.h"

#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/geometry.h"
#include "base/path.h"
#include "import/sources.h"
#include "os/path.h"
#include "project/fields.h"
#include "project/names.h"

enum { MOST_ROOTS = 16, LONGEST_ATLAS = 100 };

struct layout {
    struct tps_source **sources; /* Of all projects. */
    size_t count;
    struct map *roots; /* As keys. None lies inside another. */
};

static void climb(char **folder)
{
    char *above = path_folder(*folder);
    free(*folder);
    *folder = above;
}

/* Moves *folder, which may be NULL, up until it holds the other and exists, or is a top. */
static void widen(char **folder, const char *other)
{
    if (!*folder)
        *folder = xstrdup(other);
    while (!path_is_top(*folder) && strcmp(*folder, ".") != 0 &&
           (!path_below(*folder, other) || !fs_exists(FS_CWD, *folder)))
        climb(folder);
}

static void widen_for(char **folder, const struct tps_source *source)
{
    char *own = source->is_folder ? xstrdup(source->location) : path_folder(source->location);
    widen(folder, own);
    free(own);
}

static const char *root_of(const struct layout *layout, const char *location)
{
    MAP_EACH (root, layout->roots)
        if (path_below(root->key, location))
            return root->key;
    return NULL;
}

static void add_root(struct layout *layout, const char *folder)
{
    if (root_of(layout, folder))
        return;
    struct map *before = retain(layout->roots);
    MAP_EACH (root, before)
        if (path_below(folder, root->key))
            map_remove(&layout->roots, root->key);
    release(before);
    map_set(&layout->roots, folder, NULL);
}

/* Roots lie over each other and share their rules, so a path must mean something in only one. */
static bool roots_are_distinct(const struct layout *layout)
{
    bool are_distinct = map_count(layout->roots) <= MOST_ROOTS;
    struct map *owners = NULL;
    for (int pass = 0; pass < 2; pass++) {
        for (size_t i = 0; are_distinct && i < layout->count; i++) {
            const char *own = root_of(layout, layout->sources[i]->location);
            const char *path = path_below(own, layout->sources[i]->location);
            const struct map *owner = source_holding(owners, path);
            are_distinct = !owner || strcmp(owner->value, own) == 0;
            char *folded = path_fold(path);
            if (!owner)
                map_give(&owners, folded, shared_text(own));
            free(folded);
            MAP_EACH (root, pass ? NULL : layout->roots) {
                char *twin = path_join(root->key, path);
                are_distinct &= root->key == own || !fs_exists(FS_CWD, twin);
                free(twin);
            }
        }
    }
    release(owners);
    return are_distinct;
}

/* Art that lies far apart gets roots of its own, so that all between need not be watched. */
static void try_several_roots(struct layout *layout, const char *here)
{
    for (size_t i = 0; i < layout->count && map_count(layout->roots) <= MOST_ROOTS; i++) {
        const char *location = layout->sources[i]->location;
        char *folder = path_below(here, location) ? xstrdup(here) : path_folder(location);
        widen(&folder, location);
        add_root(layout, folder);
        free(folder);
    }
    if (map_count(layout->roots) < 2 || !roots_are_distinct(layout))
        map_clear(&layout->roots);
}

static bool choose_roots(struct layout *layout, const char *here, struct error *err)
{
    try_several_roots(layout, here);
    if (layout->roots)
        return true;
    char *root = layout->count ? NULL : xstrdup(here);
    for (size_t i = 0; i < layout->count; i++)
        widen_for(&root, layout->sources[i]);
    bool ok = root && strcmp(root, "/") != 0;
    for (size_t i = 0; ok && i < layout->count; i++)
        ok = path_below(root, layout->sources[i]->location);
    if (ok)
        map_set(&layout->roots, root, NULL);
    free(root);
    return ok || error_set(err, 0,
                           "no folder holds all the art; put it under one, and mend the "
                           "projects' paths");
}

static json_t *spell_root(const char *root, const char *here)
{
    size_t top = path_top_length(PATH_STYLE_HERE, here);
    if (strncmp(root, here, top) != 0)
        return json_string(root);
    char *from = path_join(here, CONFIG_NAME), *to = path_join(root, CONFIG_NAME);
    char *config = path_between(from, to), *folder = path_folder(config);
    json_t *spelled = json_string(folder);
    free(folder);
    free(config);
    free(to);
    free(from);
    return spelled;
}

static void note_hidden_folders(struct tps *tps, const struct tps_source *source)
{
    char *copy = xstrdup(source->path);
    for (char *rest = copy, *name; (name = strsep(&rest, "/"));)
        if (*name && name_is_ignored(name, rest || source->is_folder))
            tps_note(tps, "%s will be passed over, since \"%s\" is a hidden or temporary name",
                     source->written, name);
    free(copy);
}

static void find_shared_art(struct tps *projects, size_t count)
{
    struct map *owners = NULL;
    for (int pass = 0; pass < 2; pass++) {
        for (size_t own = 0; own < count; own++) {
            for (size_t i = 0; i < projects[own].source_count; i++) {
                char *path = path_fold(projects[own].sources[i].path);
                const struct map *entry = pass ? NULL : map_find(owners, path);
                if (!pass && !entry)
                    map_give(&owners, path, shared_copy(&own, sizeof own));
                if (pass && *path) {
                    path[MAX(path_name(path) - path - 1, 0)] = 0;
                    entry = source_holding(owners, path);
                }
                if (entry)
                    projects[own].shares_art = projects[*(size_t *)entry->value].shares_art = true;
                free(path);
            }
        }
    }
    release(owners);
}

/* Takes over the text. */
static char *as_atlas_name(char *text)
{
    char *printable = name_printable(text), *name = name_normalize(fields_trim(printable));
    for (char *c = name; *c; c++)
        if ((unsigned char)*c < ' ')
            *c = '_';
    size_t length = MIN(strlen(name), (size_t)LONGEST_ATLAS);
    while ((name[length] & 0xc0) == 0x80)
        length--;
    name[length] = 0;
    char *result = xstrdup(*name ? fields_trim(name) : "atlas");
    free(name);
    free(printable);
    free(text);
    return result;
}

/* Projects of one name are told apart by their folders, or failing that by numbers. */
static void name_atlases(struct tps *projects, size_t count)
{
    struct map *uses = NULL, *taken = NULL;
    for (struct tps *tps = projects; tps < projects + count; tps++) {
        const char *file = path_name(tps->location);
        tps->atlas = as_atlas_name(xformat("%.*s", (int)(path_extension(file) - file), file));
        char *folded = path_fold(tps->atlas);
        map_tally(&uses, folded, 1);
        free(folded);
    }
    for (struct tps *tps = projects; tps < projects + count; tps++) {
        char *folded = path_fold(tps->atlas);
        if (map_tally(&uses, folded, 0) > 1) {
            char *folder = path_folder(tps->location);
            char *stem = as_atlas_name(xformat("%s-%s", path_name(folder), tps->atlas));
            for (int n = 1; map_find(uses, folded) || map_find(taken, folded); n++) {
                free(tps->atlas);
                free(folded);
                tps->atlas = n == 1 ? xstrdup(stem) : xformat("%s-%d", stem, n);
                folded = path_fold(tps->atlas);
            }
            map_set(&taken, folded, NULL);
            tps_note(tps, "another project has its name, so its atlas is \"%s\"", tps->atlas);
            free(stem);
            free(folder);
        }
        free(folded);
    }
    release(taken);
    release(uses);
}

json_t *layout_choose(struct tps *projects, size_t count, const char *here, struct error *err)
{
    struct layout layout = { 0 };
    for (struct tps *tps = projects; tps < projects + count; tps++)
        for (size_t i = 0; i < tps->source_count; i++)
            ARRAY_PUSH(layout.sources, layout.count, &tps->sources[i]);
    json_t *roots = choose_roots(&layout, here, err) ? json_array() : NULL;
    MAP_EACH (root, layout.roots)
        json_array_append_new(roots, spell_root(root->key, here));
    for (struct tps *tps = projects; roots && tps < projects + count; tps++) {
        for (size_t i = 0; i < tps->source_count; i++) {
            struct tps_source *source = &tps->sources[i];
            source->path =
                name_normalize(path_below(root_of(&layout, source->location), source->location));
            note_hidden_folders(tps, source);
        }
    }
    if (roots) {
        find_shared_art(projects, count);
        name_atlases(projects, count);
    }
    release(layout.roots);
    free((void *)layout.sources);
    return roots;
}
