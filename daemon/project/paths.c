#include "project/paths.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "base/path.h"
#include "project/names.h"

/* In a text of an unknown language, a path may start after any of these. */
#define OPENERS "/\\ '`=:,;([{}*?!#+&"

/* An ending that more pictures have, such as `0.png`, is no picture's path. */
enum { MOST_WITH_ONE_ENDING = 64 };

static char *fold(const char *text)
{
    char *folded = xstrdup(text);
    for (char *c = folded; *c; c++) {
        if (!isascii(*c)) {
            free(folded);
            return name_fold_case(text);
        }
        *c = (char)tolower(*c);
    }
    return folded;
}

/* Folded and backwards, so that names which end alike stand together. */
static char *ending_key(const char *path, const char *rest)
{
    char *folded = fold(path);
    for (size_t i = 0, k = strlen(folded); i + 1 < k; i++, k--) {
        char first = folded[i];
        folded[i] = folded[k - 1];
        folded[k - 1] = first;
    }
    char *key = xformat("%s%s", folded, rest);
    free(folded);
    return key;
}

static const char *name_in(const struct map *ending)
{
    return strrchr(ending->key, KEY_JOIN[0]) + 1;
}

void paths_put_name(struct project *project, const char *name, bool is_there)
{
    char *rest = xformat("/" KEY_JOIN "%s", name);
    char *key = ending_key(name, rest);
    if (is_there)
        map_set(&project->endings, key, NULL);
    else
        map_remove(&project->endings, key);
    free(key);
    free(rest);
}

/* Without variants, but for those of a root's device folders, which no shipped path has. */
static char *name_of_path(const struct project *project, const char *path, struct variant *variant)
{
    return variant_strip(&project->config->variants, path, false, variant);
}

char *paths_last_word(const struct project *project, const char *path)
{
    const char *word = path + strlen(path);
    while (word > path && !strchr(OPENERS, word[-1]))
        word--;
    /* The letter is for a word that is all suffix, as in `a @2x.png`. */
    char *whole = xformat("x%s", word);
    char *name = name_of_path(project, whole, &(struct variant){ 0 });
    char *folded = fold(name);
    free(name);
    free(whole);
    return folded;
}

/* The name itself if a file has it; else the only one that differs in case; else NULL. */
static const char *find_name(const struct project *project, const char *name)
{
    char *prefix = ending_key(name, "/" KEY_JOIN);
    const char *found = NULL;
    int count = 0;
    MAP_EACH_WITH_PREFIX (entry, project->endings, prefix) {
        found = name_in(entry);
        count = strcmp(found, name) == 0 ? 0 : count + 1;
        if (!count)
            break;
    }
    free(prefix);
    return count <= 1 ? found : NULL;
}

static char *normal_path_beside(const char *from, const char *written)
{
    char *beside = path_beside(from, written);
    char *path = beside ? name_normalize(beside) : NULL;
    free(beside);
    return path;
}

char *paths_link_name(const struct project *project, const struct version *from,
                      const char *written)
{
    char *path = normal_path_beside(from->path, written);
    if (!path)
        return NULL;
    char *as_written = project_name_of(project, from->root, path, &(struct variant){ 0 });
    const char *found = find_name(project, as_written);
    char *name = xstrdup(found ? found : as_written);
    free(as_written);
    free(path);
    return name;
}

/* Pixel values in a file fit only the image of its own variant, however that is spelled. */
static const struct version *closest_version(const struct project *project, const char *name,
                                             const struct variant *variant, const char *path)
{
    char *prefix = xformat("%s" KEY_JOIN, name);
    const struct version *best = NULL;
    int best_score = 0;
    MAP_EACH_WITH_PREFIX (entry, project->versions, prefix) {
        const struct version *version = entry->value;
        int score = 2 * (strcmp(version->variant.name, variant->name) == 0) +
                    (strcasecmp(version->path, path) == 0);
        if (score > best_score) {
            best = version;
            best_score = score;
        }
    }
    free(prefix);
    return best;
}

struct map *paths_names_beside(const struct project *project, const struct version *from,
                               const char *written)
{
    struct map *names = NULL;
    int folder_length = (int)(path_name(from->name) - from->name);
    char *folder = xformat("%.*s", folder_length, from->name);
    MAP_EACH_WITH_PREFIX (entry, project->versions, folder) {
        const char *name = ((struct version *)entry->value)->name;
        if (path_name(name) == name + folder_length && path_has_extension(name, written + 1))
            map_set(&names, name, NULL);
    }
    free(folder);
    return names;
}

const struct version *paths_follow(const struct project *project, const struct version *from,
                                   const char *written, const struct profile *profile)
{
    char *name = paths_link_name(project, from, written);
    if (!name)
        return NULL;
    char *path = normal_path_beside(from->path, written);
    const struct version *best = closest_version(project, name, &from->variant, path);
    best = best ? best : project_choose(project, name, profile);
    free(path);
    free(name);
    return best;
}

const struct version *paths_version_for(const struct project *project, const struct version *from,
                                        const char *name, const char *path)
{
    struct variant spelled;
    free(name_of_path(project, path, &spelled));
    const struct version *best =
        closest_version(project, name, spelled.density ? &spelled : &from->variant, path);
    return best ? best : project_reference(project, name);
}

struct search {
    const struct project *project;
    const char *from;
    mention_visitor *visit;
    void *context;
};

/* From the folder whose name, with its last slash, is so much of the text's own. */
static bool try_from(const struct search *search, int folder_length, const char *written)
{
    char *folder = xformat("%.*s", folder_length, search->from);
    char *path = normal_path_beside(folder, written);
    char *name = path ? name_of_path(search->project, path, &(struct variant){ 0 }) : NULL;
    const char *found = name ? find_name(search->project, name) : NULL;
    if (found)
        search->visit(search->context, found, path);
    free(name);
    free(path);
    free(folder);
    return found;
}

/* Paths start beside the text or at the root; or else at a folder in between, as a mod's do. */
static bool try_folders_above(const struct search *search, const char *written)
{
    int own = (int)(path_name(search->from) - search->from);
    bool is_found = try_from(search, own, written);
    is_found |= own && try_from(search, 0, written);
    for (int length = own - 1; !is_found && length > 0; length--)
        is_found = search->from[length - 1] == '/' && try_from(search, length, written);
    return is_found;
}

static int count_slashes(const char *path, size_t length)
{
    int count = 0;
    for (size_t i = 0; i < length && path[i]; i++)
        count += path[i] == '/';
    return count;
}

static int shared_folders(const char *a, const char *b)
{
    size_t length = 0;
    while (a[length] && a[length] == b[length])
        length++;
    return count_slashes(a, length);
}

/* `name` ends in `path`, but for case and variants. */
static void visit_ending(const struct search *search, const char *name, const char *stripped,
                         const char *path)
{
    const char *start = name;
    for (int i = count_slashes(name, SIZE_MAX) - count_slashes(stripped, SIZE_MAX); i > 0; i--)
        start = strchr(start, '/') + 1;
    char *whole = xformat("%.*s%s", (int)(start - name), name, path);
    search->visit(search->context, name, whole);
    free(whole);
}

/* Many engines look for pictures below folders of their own, such as `images/`. Of the pictures
 * whose paths end so, those nearest to the text are meant. */
static bool try_endings(const struct search *search, const char *written)
{
    char *path = normal_path_beside("", written);
    if (!path)
        return false;
    char *stripped = name_of_path(search->project, path, &(struct variant){ 0 });
    char *prefix = ending_key(stripped, "/");
    int count = 0, nearest = 0;
    MAP_EACH_WITH_PREFIX (entry, search->project->endings, prefix) {
        nearest = MAX(nearest, shared_folders(search->from, name_in(entry)));
        if (++count > MOST_WITH_ONE_ENDING)
            break;
    }
    MAP_EACH_WITH_PREFIX (entry, count <= MOST_WITH_ONE_ENDING ? search->project->endings : NULL,
                          prefix)
        if (shared_folders(search->from, name_in(entry)) == nearest)
            visit_ending(search, name_in(entry), stripped, path);
    free(prefix);
    free(stripped);
    free(path);
    return count;
}

/* An address on the web is no picture of the project's, but one may follow it. */
static const char *after_web_addresses(const char *text)
{
    const char *rest = text;
    for (const char *at = text; (at = strstr(at, "://")); at++)
        if (at - text >= 4 &&
            (strncasecmp(at - 4, "http", 4) == 0 || strncasecmp(at - 4, "ttps", 4) == 0))
            rest = at + strcspn(at, " '`),;");
    return rest;
}

void paths_resolve_mention(const struct project *project, const char *from_name,
                           const char *mention, mention_visitor *visit, void *context)
{
    const struct search search = { project, from_name, visit, context };
    /* The longest path that is a file's wins. Shorter ones drop words, and then such folders as
     * `res://` or `assets/`, which stand for the root. */
    for (const char *start = after_web_addresses(mention); *start; start++)
        if ((start == mention || strchr(OPENERS, start[-1])) && !strchr(" /\\", *start) &&
            (try_folders_above(&search, start) || try_endings(&search, start)))
            return;
}
