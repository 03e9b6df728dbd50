#include "command/placement.h"

#include <stdlib.h>
#include <string.h>

#include "base/glob.h"
#include "base/path.h"
#include "export/listing.h"
#include "os/path.h"
#include "project/names.h"
#include "project/portability.h"
#include "source/source.h"

/* Those of the config are art too, when the command names others. NULL past the last. */
static const char *root_at(const struct settings *settings, size_t index)
{
    if (index < settings->root_count)
        return settings->roots[index];
    index -= settings->root_count;
    return index < settings->config->roots.count ? settings->config->roots.items[index] : NULL;
}

const char *placement_root_round(const struct settings *settings, const char *location)
{
    const char *root;
    for (size_t i = 0; (root = root_at(settings, i)); i++)
        if (folder_holds(root, location))
            break;
    return root;
}

static bool has_ignored_step(const char *root, const char *folder)
{
    char *path = xstrdup(folder);
    bool is_ignored = false;
    while (!is_ignored && !path_is_top(path) && strlen(path) > 1 && !folder_holds(path, root)) {
        is_ignored = name_is_ignored(path_name(path), true);
        char *above = path_folder(path);
        free(path);
        path = above;
    }
    free(path);
    return is_ignored;
}

/* Whether a scan of the roots would come to this folder. */
static bool lies_in_art(const struct settings *settings, const char *folder)
{
    const char *root;
    for (size_t i = 0; (root = root_at(settings, i)); i++)
        if (folder_holds(root, folder) && !has_ignored_step(root, folder))
            break;
    return root;
}

static bool is_own(const struct settings *settings, const char *location)
{
    bool is_own = strcmp(location, settings->store) == 0 ||
                  (settings->out && strcmp(location, settings->out) == 0);
    for (size_t i = 0; !is_own && i < settings->own_file_count; i++)
        is_own = strcmp(location, settings->own_files[i]) == 0;
    return is_own;
}

struct search {
    bool takes_hidden;               /* Names that a scan ignores, and the config. */
    bool (*takes)(const char *path); /* Optional. */
    const struct map *known;         /* Paths to pass by. */
};

/* `start` is the folder that the search began in. */
static char *find_below(const struct settings *settings, const char *folder, const char *start,
                        struct search search)
{
    struct fs_entries *entries = fs_entries_open(folder, FS_READ);
    /* One that cannot be read may hold anything. */
    if (!entries && folder != start && !search.takes)
        return xstrdup(path_below(start, folder));
    char *found = NULL;
    for (const char *name; entries && !found && (name = fs_entries_next(entries));) {
        char *location = path_join(folder, name);
        const char *path = path_below(start, location);
        struct fs_info info;
        bool is_folder = fs_info_at(FS_CWD, location, 0, &info) && info.type == FS_TYPE_FOLDER;
        bool is_hidden = name_is_ignored(name, is_folder) || strcmp(path, CONFIG_NAME) == 0 ||
                         strcmp(path, EDITS_NAME) == 0;
        bool counts = !is_own(settings, location) && (!is_hidden || search.takes_hidden);
        if (counts && is_folder && !folder_has(location, BUILT_LIST))
            found = find_below(settings, location, start, search);
        else if (counts && !is_folder && !map_find(search.known, path) &&
                 (!search.takes || search.takes(path)))
            found = xstrdup(path);
        free(location);
    }
    fs_entries_close(entries);
    return found;
}

/* The first file below a folder that is not atlasd's own, for the caller to free; or NULL. */
static char *find_file(const struct settings *settings, const char *folder, struct search search)
{
    return find_below(settings, folder, folder, search);
}

static bool has_file(const struct settings *settings, const char *folder, struct search search)
{
    char *found = find_file(settings, folder, search);
    bool has_one = found;
    free(found);
    return has_one;
}

static bool check_hides_no_art(const struct settings *settings, const char *option,
                               const char *folder, struct search search, struct error *err)
{
    char *art = find_file(settings, folder, search);
    bool ok = !art || error_set(err, 0,
                                "%s holds art, such as %s, which would be left out from now on; "
                                "give %s a folder of its own",
                                path_shown(folder).text, art, option);
    free(art);
    return ok;
}

static bool is_picture(const char *path)
{
    return source_kind_for(path)->is_picture;
}

bool placement_check_out_hides_no_art(const struct settings *settings, struct error *err)
{
    if (!lies_in_art(settings, settings->out))
        return true;
    /* Once it is a built folder, a web page or an engine's notes may join what is there. */
    struct map *written = listing_read_with_claims(settings->out);
    struct search search = { .takes = folder_has(settings->out, BUILT_LIST) ? is_picture : NULL,
                             .known = written };
    bool ok = check_hides_no_art(settings, "--out", settings->out, search, err);
    release(written);
    return ok;
}

bool placement_check_roots_hold_art(const struct settings *settings, struct error *err)
{
    bool has_art = false;
    for (size_t i = 0; i < settings->root_count; i++) {
        const char *root = settings->roots[i];
        if (has_file(settings, root, (struct search){ 0 }))
            has_art = true;
        else if (settings->root_count > 1 &&
                 !has_file(settings, root, (struct search){ .takes_hidden = true }))
            return error_set(err, 0,
                             "found no art in %s, so nothing was built; is it mounted? If it is "
                             "meant to be empty, put a file named .keep in it",
                             path_shown(root).text);
    }
    return has_art || error_set(err, 0,
                                "found no art in %s, so nothing was built; is it mounted, and "
                                "the right folder?",
                                path_shown(settings->roots[0]).text);
}

static bool check_is_no_root(const struct settings *settings, const char *what, const char *path,
                             struct error *err)
{
    const char *root;
    for (size_t i = 0; path && (root = root_at(settings, i)); i++)
        if (folder_holds(root, path) && folder_holds(path, root))
            return error_set(err, 0, "the %s cannot be the art folder %s itself", what,
                             path_shown(path).text);
    return true;
}

/* Whether `folder`/`name`, which is about to be filled, is a root or the store, or leads into one
 * that `folder` is not rightly inside. */
static bool check_part(const struct settings *settings, const char *option, const char *folder,
                       const char *name, struct error *err)
{
    char *part = path_join(folder, name);
    char *location = path_absolute(part);
    const char *root;
    for (size_t i = 0; (root = root_at(settings, i)); i++)
        if (folder_holds(root, location) &&
            !(folder_holds(root, folder) && folder_holds(folder, location)))
            break;
    bool ok =
        !root || error_set(err, 0, "%s would be written in the art folder %s; pass another %s",
                           path_shown(part).text, path_shown(root).text, option);
    if (ok && folder != settings->store && folder_holds(settings->store, location))
        ok = error_set(err, 0, "%s would be written in the store; pass another --store",
                       path_shown(part).text);
    free(location);
    free(part);
    return ok;
}

/* Even one that this build left out would be art to the next, or to a daemon. */
static bool would_be_art(const struct settings *settings, const char *path, bool makes_out)
{
    bool is_built =
        folder_holds(settings->out, path) && (makes_out || folder_has(settings->out, BUILT_LIST));
    char *folder = path_folder(path);
    const char *root;
    for (size_t i = 0; (root = root_at(settings, i)); i++)
        if (folder_holds(root, folder) && !has_ignored_step(root, folder) &&
            !(is_built && folder_holds(root, settings->out)))
            break;
    free(folder);
    return root;
}

static bool is_in_output(const struct settings *settings, const char *name, const char *path)
{
    char *output = path_join(settings->out, name);
    bool is_in = folder_holds(output, path) || folder_holds(path, output);
    free(output);
    return is_in;
}

bool placement_check_report(const struct settings *settings, const struct shipment *shipment,
                            bool makes_out, struct error *err)
{
    const char *path = settings->report;
    if (!path)
        return true;
    bool is_output = is_in_output(settings, BUILT_INDEX, path) ||
                     is_in_output(settings, BUILT_LIST, path) ||
                     is_in_output(settings, BUILT_OBJECTS, path);
    PARCELS_EACH (parcel, &shipment->parcels)
        is_output = is_output || is_in_output(settings, parcel->folder, path) ||
                    (parcel->is_hashed && is_in_output(settings, BUILT_HASHED, path));
    const char *fault = folder_holds(settings->config_path, path) ? "replace the config"
                        : would_be_art(settings, path, makes_out) ? "be part of the art"
                        : folder_holds(settings->store, path)     ? "lie in the store"
                        : is_output ? "be in the way of the build's own files"
                                    : NULL;
    return !fault ||
           error_set(
               err, 0,
               "the report %s would %s; put it outside the art folders, or beside " BUILT_INDEX
               " in the output folder",
               path_shown(path).text, fault);
}

bool placement_check_shipment(const struct settings *settings, const struct shipment *shipment,
                              struct error *err)
{
    PARCELS_EACH (parcel, &shipment->parcels) {
        const char *shared = parcel->is_hashed ? BUILT_HASHED
                             : parcel->format  ? NULL
                                               : BUILT_OBJECTS;
        if (!check_part(settings, "--out", settings->out, parcel->folder, err) ||
            (shared && !check_part(settings, "--out", settings->out, shared, err)))
            return false;
    }
    return true;
}

static bool has_lock(const char *folder)
{
    char *path = path_join(folder, STORE_LOCK);
    struct stamp stamp;
    struct error err;
    int fd = file_open(path, &stamp, &err);
    free(path);
    if (fd < 0)
        return false;
    /* It is empty for a moment, and for good on a full disk. */
    char text[32] = "";
    bool holds_pid = fs_read(fd, text, sizeof text - 1) == stamp.size &&
                     strspn(text, "0123456789 \n") == (size_t)stamp.size;
    fs_close(fd);
    return holds_pid;
}

/* Any part may have been deleted or damaged. */
static bool looks_like_store(const char *folder)
{
    return has_lock(folder) ||
           (folder_has(folder, STORE_INDEX) && folder_has(folder, STORE_OBJECTS));
}

static bool check_store(const struct settings *settings, struct error *err)
{
    static const char *const parts[] = { STORE_LOCK, STORE_INDEX, STORE_OBJECTS, NULL };
    const char *store = settings->store;
    bool is_store = settings->has_default_store || looks_like_store(store);
    for (const char *const *name = parts; *name; name++) {
        if (!check_part(settings, "--store", store, *name, err))
            return false;
        if (!is_store && folder_has(store, *name))
            return error_set(err, 0,
                             "%s is no store, and its \"%s\" is in the way; give the store a "
                             "folder of its own",
                             path_shown(store).text, *name);
    }
    if (settings->out && (folder_holds(store, settings->out) || looks_like_store(settings->out)))
        return error_set(err, 0, "the output folder %s cannot be a store, or lie in its own",
                         path_shown(settings->out).text);
    return is_store || !lies_in_art(settings, store) ||
           check_hides_no_art(settings, "the store", store, (struct search){ 0 }, err);
}

static bool may_be_log(const char *path)
{
    struct stamp stamp;
    struct error err;
    int fd = file_open(path, &stamp, &err);
    if (fd < 0)
        return true;
    char start[1024] = "";
    bool is_empty = fs_read(fd, start, sizeof start - 1) == 0;
    fs_close(fd);
    /* A shell's `>>` may have put the terminal's lines there. */
    return is_empty || glob_matches("*:??:??.???Z *: *", start) ||
           strstr(start, "listening on http") || strstr(start, "atlasd: ");
}

static bool check_log(const struct settings *settings, struct error *err)
{
    const char *path = settings->log_file;
    return !path || !placement_root_round(settings, path) || may_be_log(path) ||
           error_set(err, 0, "%s is part of the art; pass another --log-file",
                     path_shown(path).text);
}

/* A file of the game's may hold one number, as a pid file does, so there the name must tell. */
bool placement_check_pid_file(const struct settings *settings, struct error *err)
{
    const char *path = settings->pid_file;
    return !placement_root_round(settings, path) || !fs_exists(FS_CWD, path) ||
           strcasestr(path_name(path), "pid") ||
           error_set(err, 0, "%s is part of the art, and is no pid file; choose another",
                     path_shown(path).text);
}

/* Windows would let atlasd make some such folders, which other programs could then not open. */
static bool check_can_be_named(const char *what, const char *path, struct error *err)
{
    if (!path || PATH_STYLE_HERE != PATH_STYLE_WINDOWS)
        return true;
    char *start = portability_unholdable_start(path + path_top_length(PATH_STYLE_HERE, path), err);
    bool ok = !start || error_set(err, 0, "the %s cannot be %s, since %s", what,
                                  path_shown(path).text, err->message);
    free(start);
    return ok;
}

bool placement_check(const struct settings *settings, struct error *err)
{
    return check_can_be_named("store", settings->store, err) &&
           check_can_be_named("output folder", settings->out, err) &&
           check_is_no_root(settings, "store", settings->store, err) &&
           check_is_no_root(settings, "output folder", settings->out, err) &&
           check_store(settings, err) && check_log(settings, err);
}

void placement_guard(const struct settings *settings, struct fence *fence)
{
    const char *root;
    for (size_t i = 0; (root = root_at(settings, i)); i++)
        fence_guard(fence, root, "an art folder");
    fence_guard(fence, settings->store, "the store");
}
