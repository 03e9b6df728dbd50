#include "project/links.h"

#include <stdlib.h>
#include <string.h>

#include "base/path.h"
#include "project/names.h"
#include "project/paths.h"
#include "project/rulebook.h"

/* A shared block: one path in one file. */
struct written {
    char *from_key, *text;
    enum link_role role;
    struct map *linkers; /* What it has put into the project. */
};

struct change {
    struct links_index *index;
    struct project *project;
    struct map **stale_names;
    struct map *relinked;
};

static void written_clear(void *block)
{
    struct written *written = block;
    free(written->from_key);
    free(written->text);
    release(written->linkers);
}

static void linker_clear(void *block)
{
    struct linker *linker = block;
    free(linker->from_key);
    free(linker->name);
    free(linker->path);
}

static char *written_key(const struct project *project, const char *from_key, struct link link)
{
    char *word = paths_last_word(project, link.written);
    char *key =
        xformat("%s" KEY_JOIN "%s" KEY_JOIN "%d%s", word, from_key, link.role, link.written);
    free(word);
    return key;
}

/* What another file stands in for does not ship, so its mentions do not count. */
static void review_mentions(const struct change *change, const char *name)
{
    char *prefix = xformat("%s" KEY_JOIN, name);
    MAP_EACH_WITH_PREFIX (entry, change->project->versions, prefix) {
        const struct version *version = entry->value;
        for (size_t i = version_link_count(version); i < json_array_size(version->links); i++) {
            char *key = written_key(change->project, entry->key, link_at(version->links, i));
            map_set(&change->index->unresolved, key, map_get(change->index->written, key));
            free(key);
        }
    }
    free(prefix);
}

/* A picture that ships as it is takes along what it links to. */
static void make_target_stale(const struct change *change, const struct linker *linker)
{
    map_set(change->stale_names, linker->name, NULL);
    if (linker->role == LINK_OWNS)
        review_mentions(change, linker->name);
    const struct version *target =
        linker->role == LINK_MENTIONS ? project_reference(change->project, linker->name) : NULL;
    for (size_t i = 0; target && i < version_link_count(target); i++) {
        char *name = paths_link_name(change->project, target, link_at(target->links, i).written);
        if (name)
            map_set(change->stale_names, name, NULL);
        free(name);
    }
}

static void withdraw(const struct change *change, struct written *written)
{
    MAP_EACH (entry, written->linkers) {
        map_remove(&change->project->linkers, entry->key);
        make_target_stale(change, entry->value);
    }
    map_clear(&written->linkers);
}

static void put_link(const struct change *change, const char *from_key, struct link link,
                     bool is_added)
{
    char *key = written_key(change->project, from_key, link);
    struct written *written = map_get(change->index->written, key);
    if (is_added && !written) {
        written = shared_new(sizeof *written, written_clear);
        *written = (struct written){ xstrdup(from_key), xstrdup(link.written), link.role, NULL };
        map_set(&change->index->unresolved, key, written);
        map_give(&change->index->written, key, written);
    } else if (!is_added && written) {
        withdraw(change, written);
        map_remove(&change->index->unresolved, key);
        map_remove(&change->index->written, key);
    }
    free(key);
}

/* Gives the position of the first mention. */
static size_t put_own_links(const struct change *change, const char *key,
                            const struct version *version, bool is_added)
{
    size_t i = 0;
    for (; version && i < version_link_count(version); i++)
        put_link(change, key, link_at(version->links, i), is_added);
    return i;
}

/* A save of a long script touches only the mentions that it adds or drops. */
static void put_links(const struct change *change, const char *key, const struct version *old,
                      const struct version *new)
{
    size_t i = put_own_links(change, key, old, false);
    size_t k = put_own_links(change, key, new, true);
    for (;;) {
        struct link was = link_at(old ? old->links : NULL, i);
        struct link is = link_at(new ? new->links : NULL, k);
        if (!was.written && !is.written)
            return;
        int order = !is.written ? -1 : !was.written ? 1 : strcmp(was.written, is.written);
        if (order)
            put_link(change, key, order < 0 ? was : is, order > 0);
        i += order <= 0;
        k += order >= 0;
    }
}

/* Has each path that ends as this one does looked up again. */
static void unresolve(const struct change *change, const char *path)
{
    char *word = paths_last_word(change->project, path);
    char *prefix = xformat("%s" KEY_JOIN, word);
    /* Thousands of files with one name may come at once; the first marks all that name them. */
    if (!map_find(change->index->unresolved, prefix)) {
        map_set(&change->index->unresolved, prefix, NULL);
        MAP_EACH_WITH_PREFIX (entry, change->index->written, prefix)
            map_set(&change->index->unresolved, entry->key, entry->value);
    }
    free(prefix);
    free(word);
}

static void note_name(const struct change *change, const char *name)
{
    struct project *project = change->project;
    if (!project->endings)
        return;
    paths_put_name(project, name, project_reference(project, name));
    unresolve(change, name);
    char *any = xformat("*%s", path_extension(name));
    unresolve(change, any);
    free(any);
}

/* Lists the version or takes it out, and says whether it is or was listed. */
static bool put_listed(struct map **list, const char *key, const struct version *version)
{
    bool was_listed = map_find(*list, key);
    if (version)
        map_set(list, key, version);
    else if (was_listed)
        map_remove(list, key);
    return version || was_listed;
}

/* Under each region that a skin may hold it as. Says whether the version is such a font. */
static bool list_font(struct project *project, const char *key, const struct version *version,
                      bool is_there)
{
    if (!version || link_at(version->links, 0).role != LINK_OWNS_OR_REGION)
        return false;
    const char *const paths[] = { version->name, link_at(version->links, 0).written };
    for (size_t i = 0; i < ARRAY_LEN(paths); i++) {
        const char *name = path_name(paths[i]);
        char *entry = xformat("%.*s" KEY_JOIN "%s", (int)(path_extension(name) - name), name, key);
        put_listed(&project->skin_fonts, entry, is_there ? version : NULL);
        free(entry);
    }
    return true;
}

static void note_skins(const struct change *change, const char *key, const struct version *old,
                       const struct version *new)
{
    struct project *project = change->project;
    const char *name = (new ? new : old)->name;
    bool is_skin = path_has_extension(name, REGIONS_EXTENSIONS);
    bool *have_changed = &change->index->skins_have_changed;
    *have_changed |= put_listed(&project->skins, key, is_skin ? new : NULL);
    *have_changed |= list_font(project, key, old, false);
    *have_changed |= list_font(project, key, new, true);
    *have_changed |= (!old || !new) && project_is_linked(project, name, LINK_OWNS_OR_REGION);
}

static void make_all_stale(const struct map *versions, struct map **stale_names)
{
    MAP_EACH (entry, versions)
        map_set(stale_names, ((const struct version *)entry->value)->name, NULL);
}

void links_put(struct links_index *index, struct project *project, const char *key,
               const struct version *old, const struct version *new, struct map **stale_names)
{
    const struct change change = { index, project, stale_names, NULL };
    const struct version *either = new ? new : old;
    put_links(&change, key, old, new);
    if (!old || !new)
        note_name(&change, either->name);

    /* Another version may now be the one that ships, and that names other pictures. */
    char *prefix = xformat("%s" KEY_JOIN, either->name);
    MAP_EACH_WITH_PREFIX (entry, !old != !new && index->written ? project->versions : NULL,
                          prefix) {
        if (strcmp(entry->key, key) != 0) {
            put_links(&change, entry->key, entry->value, NULL);
            put_links(&change, entry->key, NULL, entry->value);
        }
    }
    free(prefix);
    note_skins(&change, key, old, new);
}

struct resolution {
    struct written *written;
    const char *key;
    struct map *linkers;
    const struct project *project;
};

static void add_linker(void *context, const char *name, const char *path)
{
    struct resolution *resolution = context;
    const struct written *written = resolution->written;
    char *key =
        xformat("%s" KEY_JOIN "%d%s" KEY_JOIN "%s", name, written->role, path, resolution->key);
    struct linker *linker = retain(map_get(written->linkers, key));
    if (!linker) {
        linker = shared_new(sizeof *linker, linker_clear);
        *linker = (struct linker){ written->role, xstrdup(written->from_key), xstrdup(name),
                                   xstrdup(path) };
    }
    map_give(&resolution->linkers, key, linker);
    free(key);
}

/* An LDtk level repeats the paths of the pictures that its project is made with. */
static void add_unless_owned(void *context, const char *name, const char *path)
{
    const struct resolution *resolution = context;
    if (!project_is_linked(resolution->project, name, LINK_OWNS))
        add_linker(context, name, path);
}

static void look_up(const struct project *project, struct resolution *resolution)
{
    const struct written *written = resolution->written;
    const struct version *from = map_get(project->versions, written->from_key);
    if (written->role == LINK_MENTIONS) {
        struct treatment treatment = rulebook_decide(project, from->name);
        bool is_owned = project_is_linked(project, from->name, LINK_OWNS);
        if (treatment.ignore != CHOICE_YES &&
            (!is_owned || path_has_extension(from->name, ".ldtkl")))
            paths_resolve_mention(project, from->name, written->text,
                                  is_owned ? add_unless_owned : add_linker, resolution);
        return;
    }
    if (written->role == LINK_BESIDE) {
        struct map *names = paths_names_beside(project, from, written->text);
        MAP_EACH (entry, names)
            add_linker(resolution, entry->key, entry->key);
        release(names);
        return;
    }
    char *name = paths_link_name(project, from, written->text);
    char *beside = path_beside(from->name, written->text);
    char *path = beside ? name_normalize(beside) : NULL;
    if (name)
        add_linker(resolution, name, path ? path : name);
    free(path);
    free(beside);
    free(name);
}

static void publish_linker(void *context, const char *key, void *old, void *new)
{
    struct change *change = context;
    const struct linker *linker = new ? new : old;
    if (new)
        map_set(&change->project->linkers, key, new);
    else
        map_remove(&change->project->linkers, key);
    make_target_stale(change, linker);
    const struct version *from = map_get(change->project->versions, linker->from_key);
    if (linker->role == LINK_BESIDE || (old && linker->role != LINK_MENTIONS))
        map_set(&change->relinked, from->name, NULL);
}

static void resolve(struct change *change, const char *key, struct written *written)
{
    struct resolution resolution = { written, key, NULL, change->project };
    look_up(change->project, &resolution);
    map_diff(written->linkers, resolution.linkers, publish_linker, change);
    release(written->linkers);
    written->linkers = resolution.linkers;
}

struct map *links_resolve(struct links_index *index, struct project *project,
                          struct map **stale_names)
{
    /* A project of pictures alone never pays for this. */
    if (index->written && !project->endings)
        MAP_EACH (entry, project->versions)
            paths_put_name(project, ((struct version *)entry->value)->name, true);

    struct change change = { index, project, stale_names, NULL };
    while (index->unresolved) {
        struct map *unresolved = index->unresolved;
        index->unresolved = NULL;
        MAP_EACH (entry, unresolved)
            if (entry->value)
                resolve(&change, entry->key, entry->value);
        release(unresolved);
    }
    if (index->skins_have_changed) {
        make_all_stale(project->skins, stale_names);
        make_all_stale(project->skin_fonts, stale_names);
    }
    index->skins_have_changed = false;
    return change.relinked;
}

void links_clear(struct links_index *index, struct project *project)
{
    map_clear(&index->written);
    map_clear(&index->unresolved);
    map_clear(&project->linkers);
    map_clear(&project->endings);
    map_clear(&project->skins);
    map_clear(&project->skin_fonts);
}
