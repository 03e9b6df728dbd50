#include "project/portability.h"

#include <stdlib.h>
#include <string.h>

#include "base/path.h"
#include "project/names.h"
#include "project/problem.h"

/* The keys of problems start so, and go on with a folded name. */
#define UNHOLDABLE KEY_JOIN "unholdable" KEY_JOIN
#define CLASHING KEY_JOIN "clashing" KEY_JOIN
#define MISNAMED KEY_JOIN "misnamed" KEY_JOIN

/* As Microsoft's "Naming Files, Paths, and Namespaces" lists them, with the console's two. */
static bool is_device(const char *stem, size_t length)
{
    static const char *const devices[] = { "con", "prn", "aux", "nul", "conin$", "conout$" };
    static const char *const superscripts[] = { "\xc2\xb9", "\xc2\xb2", "\xc2\xb3" };
    for (size_t i = 0; i < ARRAY_LEN(devices); i++)
        if (length == strlen(devices[i]) && strncasecmp(stem, devices[i], length) == 0)
            return true;
    if (strncasecmp(stem, "com", 3) != 0 && strncasecmp(stem, "lpt", 3) != 0)
        return false;
    for (size_t i = 0; length == 5 && i < ARRAY_LEN(superscripts); i++)
        if (strncmp(stem + 3, superscripts[i], 2) == 0)
            return true;
    return length == 4 && stem[3] >= '1' && stem[3] <= '9';
}

bool portability_check_name(const char *name, struct error *err)
{
    const char *end = name;
    for (; *end; end++) {
        if ((unsigned char)*end < ' ')
            return error_set(err, 0, "Windows allows no control character in a name");
        if (strchr("<>:\"|?*\\", *end))
            return error_set(err, 0, "Windows allows no %s in a name",
                             *end == ':' ? "colon" : (char[]){ *end, 0 });
    }
    if (end > name && (end[-1] == '.' || end[-1] == ' '))
        return error_set(err, 0, "Windows allows no name to end in a %s",
                         end[-1] == '.' ? "dot" : "space");
    size_t length = strcspn(name, ".");
    while (length && name[length - 1] == ' ')
        length--;
    return !is_device(name, length) ||
           error_set(err, 0, "Windows keeps the name %.*s for a device, with any extension",
                     (int)length, name);
}

char *portability_unholdable_start(const char *path, struct error *err)
{
    for (const char *end = path; *end; end += *end == '/') {
        end += strcspn(end, "/");
        char *start = xformat("%.*s", (int)(end - path), path);
        if (!portability_check_name(path_name(start), err))
            return start;
        free(start);
    }
    return NULL;
}

/* One path that the art has: a shared block. */
struct spelling {
    int count; /* For a folder, of the entries in it. */
    int root;  /* -1 for a folder. */
    char path[];
};

static struct problem *clash_between(const struct spelling *first, const struct spelling *second)
{
    if (strcmp(first->path, second->path) != 0)
        return problem_new(SEVERITY_WARNING, second->path, 0,
                           "differs only in case from %s, so Windows and macOS cannot hold both; "
                           "rename one",
                           first->path);
    if (first->root < 0 || first->root != second->root)
        return NULL;
    return problem_new(SEVERITY_WARNING, second->path, 0,
                       "is there twice, in two Unicode normalisations of its accents; only one is "
                       "used, and macOS cannot hold both; remove one");
}

/* Takes over the problem. */
static void put_problem(struct map **problems, const char *kind, const char *folded,
                        struct problem *problem)
{
    char *key = xformat("%s%s", kind, folded);
    problems_put(problems, key, problem);
    free(key);
}

/* Two paths whose folders are spelled differently are left to those folders. */
static bool have_one_folder(const struct spelling *a, const struct spelling *b)
{
    size_t length = path_name(a->path) - a->path;
    return length == (size_t)(path_name(b->path) - b->path) &&
           strncmp(a->path, b->path, length) == 0;
}

/* Notepad and TextEdit add an extension that Explorer and Finder then hide. */
static struct problem *misnamed_settings(const char *path)
{
    char *meant = xformat("%.*s", (int)(strlen(path) - strlen(".txt")), path);
    struct problem *problem =
        name_is_settings(meant)
            ? problem_new(SEVERITY_WARNING, path, 0,
                          "is not read as settings, since its name ends in .txt, which your system "
                          "may hide; rename it to %s",
                          path_name(meant))
            : NULL;
    free(meant);
    return problem;
}

static void review(const struct portability *portability, const char *folded, struct map **problems)
{
    char *prefix = xformat("%s" KEY_JOIN, folded);
    const struct spelling *last = NULL;
    struct problem *clash = NULL, *unholdable = NULL;
    MAP_EACH_WITH_PREFIX (entry, portability->spellings, prefix) {
        const struct spelling *spelling = entry->value;
        struct error err;
        if (!last && !portability_check_name(path_name(spelling->path), &err))
            unholdable =
                problem_new(SEVERITY_WARNING, spelling->path, 0, "%s; rename it", err.message);
        if (last && !clash && have_one_folder(last, spelling))
            clash = clash_between(last, spelling);
        last = spelling;
    }
    put_problem(problems, UNHOLDABLE, folded, unholdable);
    put_problem(problems, CLASHING, folded, clash);
    if (path_has_extension(folded, ".txt"))
        put_problem(problems, MISNAMED, folded, last ? misnamed_settings(last->path) : NULL);
    free(prefix);
}

void portability_count(struct portability *portability, int root, const char *path,
                       const char *copy, int change, struct map **problems)
{
    char *folded = path_fold(path);
    char *key = xformat("%s" KEY_JOIN "%s" KEY_JOIN "%s", folded, path, copy);
    struct spelling *spelling = map_get(portability->spellings, key);
    bool is_new = !spelling;
    if (is_new) {
        size_t size = strlen(path) + 1;
        spelling = shared_new(sizeof *spelling + size, NULL);
        spelling->root = root;
        memcpy(spelling->path, path, size);
        map_give(&portability->spellings, key, spelling);
    }
    bool is_gone = (spelling->count += change) == 0;
    if (is_gone)
        map_remove(&portability->spellings, key);
    if (is_new || is_gone)
        review(portability, folded, problems);
    free(key);
    free(folded);

    if ((is_new || is_gone) && path_name(path) != path) {
        char *folder = xformat("%.*s", (int)(path_name(path) - path) - 1, path);
        portability_count(portability, -1, folder, "", change, problems);
        free(folder);
    }
}

void portability_clear(struct portability *portability)
{
    map_clear(&portability->spellings);
}

static void warn_of_atlas(const struct map *art_problems, const char *kind, const char *folded,
                          struct problem *problem, struct map **found)
{
    char *key = xformat("%s%s", kind, folded);
    if (!map_find(art_problems, key))
        map_set(found, key, problem);
    release(problem);
    free(key);
}

void portability_review_atlases(const struct map *atlases, const struct map *art_problems,
                                struct map **problems)
{
    struct map *seen = NULL, *found = NULL;
    MAP_EACH (entry, atlases) {
        char *folded = path_fold(entry->key), *file = xformat("%s.json", entry->key);
        const char *first = map_get(seen, folded);
        struct error err;
        if (!portability_check_name(file, &err))
            warn_of_atlas(
                art_problems, UNHOLDABLE, folded,
                problem_new(SEVERITY_WARNING, entry->key, 0,
                            "some engine formats name files after this atlas, but %s; rename it",
                            err.message),
                &found);
        if (first)
            warn_of_atlas(
                art_problems, CLASHING, folded,
                problem_new(SEVERITY_WARNING, entry->key, 0,
                            "this atlas differs only in case from the atlas %s, so in an "
                            "engine format Windows and macOS cannot hold both; rename one",
                            first),
                &found);
        else
            map_give(&seen, folded, shared_text(entry->key));
        free(file);
        free(folded);
    }
    struct map *before = retain(*problems);
    for (int i = 0; i < 2; i++)
        MAP_EACH_WITH_PREFIX (entry, before, i ? CLASHING : UNHOLDABLE)
            if (!map_find(found, entry->key))
                map_remove(problems, entry->key);
    MAP_EACH (entry, found)
        problems_put(problems, entry->key, retain(entry->value));
    release(before);
    release(found);
    release(seen);
}
