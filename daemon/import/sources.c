#include "import/sources.h"

#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/path.h"
#include "base/text.h"
#include "os/path.h"
#include "project/locations.h"
#include "project/names.h"

enum { MOST_SOURCES = 8192, MOST_FOLDERS = 64 };
enum { FOLDERS_SEARCHED = 4 }; /* The project's own, and those above it. */

/* TexturePacker packs these, and atlasd does not. */
#define OTHER_PICTURES ".tif .tiff .swf .pvr .ccz .ktx .pkm .ico .xpm .xbm .ppm .pgm .pbm"

char *source_respell(const char *written)
{
    char *path = xstrdup(written + (has_prefix(written, "./") && written[2] ? 2 : 0));
    for (char *c = path; (c = strchr(c, '\\'));)
        *c = '/';
    for (size_t length = strlen(path); length > 1 && path[length - 1] == '/';)
        path[--length] = 0;
    return path;
}

static bool is_absolute(const char *path)
{
    return path_top_length(PATH_STYLE_WINDOWS, path) > 0;
}

/* Takes over the location, and gives it back if something is there. */
static char *if_there(char *location)
{
    if (location && fs_exists(FS_CWD, location))
        return location;
    free(location);
    return NULL;
}

/* Older versions note where the project itself was, which shows how everything has moved. */
static char *moved_with_project(const struct tps *tps, const char *path)
{
    char *was = source_respell(tps_text(tps->settings, "fileName")), *location = NULL;
    size_t common = 0, top = path_top_length(PATH_STYLE_WINDOWS, was);
    for (size_t i = 0; was[i] && strncasecmp(was + i, path + i, 1) == 0; i++)
        common = was[i] == '/' ? i + 1 : common;
    if (top && common > top - (top > 1)) {
        char *relative = path_between(was + common, path + common);
        location = location_from_config(tps->location, relative);
        free(relative);
    }
    free(was);
    return location;
}

/* Not a folder such as /tmp, where a like name may well be another project's. */
static int count_folders_to_search(const struct tps *tps)
{
    int count = 1;
    for (bool is_public = false; count < FOLDERS_SEARCHED && !is_public; count += !is_public) {
        char *relative = xformat("%.*s", 3 * count, "../../../");
        char *folder = location_from_config(tps->location, relative);
        is_public = fs_is_public(folder);
        free(folder);
        free(relative);
    }
    return count;
}

/* The longest end of the path that leads anywhere from near the project. */
static char *found_nearby(const struct tps *tps, const char *path)
{
    char *location = NULL;
    int searched = count_folders_to_search(tps);
    for (const char *slash = path; !location && (slash = strchr(slash, '/')); slash++) {
        for (int up = 0; !location && slash[1] && slash[1] != '/' && up < searched; up++) {
            char *relative = xformat("%.*s%s", 3 * up, "../../../", slash + 1);
            location = if_there(location_from_config(tps->location, relative));
            free(relative);
        }
    }
    return location;
}

char *source_locate(const struct tps *tps, const char *path)
{
    if (!is_absolute(path))
        return location_from_config(tps->location, path);
    bool is_foreign = location_is_foreign(tps->location, path);
    char *location = if_there(moved_with_project(tps, path));
    if (!location && !is_foreign)
        location = if_there(location_from_config(tps->location, path));
    if (!location)
        location = found_nearby(tps, path);
    if (!location)
        location = moved_with_project(tps, path);
    return location ? location : location_from_config(tps->location, path_name(path));
}

const struct map *source_holding(const struct map *by_path, const char *path)
{
    char *folded = path_fold(path);
    const struct map *entry;
    while (!(entry = map_find(by_path, folded)) && *folded) {
        char *slash = strrchr(folded, '/');
        *(slash ? slash : folded) = 0;
    }
    free(folded);
    return entry;
}

static int count_folders(const char *path)
{
    int count = 0;
    for (; *path; path++)
        count += *path == '/' || *path == '\\';
    return count;
}

/* Version 7 has a list for each sheet, and the earlier ones a single list. */
static json_t *list_files(struct tps *tps)
{
    json_t *files = json_array(), *sheets = tps_at(tps->settings, "fileLists"), *sheet;
    json_array_extend(files, tps_at(tps->settings, "fileList"));
    const char *name;
    json_object_foreach (sheets, name, sheet)
        if (json_array_size(files) <= MOST_SOURCES)
            json_array_extend(files, tps_at(sheet, "files"));
    if (json_object_size(sheets) > 1)
        tps_note(tps, "its %zu sheets become one atlas, whose pages atlasd fills as it sees fit",
                 json_object_size(sheets));
    return files;
}

/* Whether all that there is of the path is a folder such as `/` or /tmp, which can be no root. */
static bool leads_nowhere(const char *location)
{
    char *folder = path_folder(location);
    bool is_nowhere = path_is_top(folder) || strcmp(folder, ".") == 0 ||
                      (fs_exists(FS_CWD, folder) ? fs_is_public(folder) : leads_nowhere(folder));
    free(folder);
    return is_nowhere;
}

static void add_source(struct tps *tps, const char *written, const char *location)
{
    struct fs_info info;
    bool is_there = fs_info_at(FS_CWD, location, FS_FOLLOW, &info);
    bool is_folder =
        is_there ? info.type == FS_TYPE_FOLDER
                 : !name_is_picture(written) && !path_has_extension(written, OTHER_PICTURES);
    if (!is_folder && !name_is_picture(location)) {
        tps_note(tps, "%s is left out, since atlasd does not pack such a file; save it as a PNG",
                 written);
        return;
    }
    if (!name_is_utf8(location)) {
        tps_note(tps, "%s is left out, since its path here is not UTF-8", written);
        return;
    }
    if (!is_there && leads_nowhere(location)) {
        tps_note(tps, "%s is left out, since nothing is at or near %s", written,
                 path_shown(location).text);
        return;
    }
    if (!is_there)
        tps_note(tps, "%s was not found; the config expects it at %s", written,
                 path_shown(location).text);
    else if (is_absolute(written) && strcmp(written, location) != 0)
        tps_note(tps, "%s is taken to be %s", written, path_shown(location).text);
    ARRAY_PUSH(tps->sources, tps->source_count,
               (struct tps_source){ xstrdup(written), xstrdup(location), NULL, is_folder });
}

bool sources_find(struct tps *tps, struct error *err)
{
    json_t *files = list_files(tps);
    bool ok =
        json_array_size(files) <= MOST_SOURCES ||
        error_too_large(err, "lists more files and folders than the limit of %d", MOST_SOURCES);
    struct map *located = NULL, *taken = NULL;
    for (size_t i = 0; ok && i < json_array_size(files); i++) {
        const char *text = json_string_value(json_array_get(files, i));
        if (!text || !*text)
            continue;
        ok = count_folders(text) <= MOST_FOLDERS ||
             error_too_large(err, "has a path of more than %d folders", MOST_FOLDERS);
        if (!ok)
            break;
        char *written = source_respell(text), *location = source_locate(tps, written);
        map_give(&located, location, shared_text(written));
        free(location);
        free(written);
    }
    /* A folder sorts before all that is in it. */
    MAP_EACH (entry, ok ? located : NULL) {
        const struct map *holder = source_holding(taken, entry->key);
        if (holder) {
            tps_note(tps, "%s is also in %s, and is named only as a part of that",
                     (const char *)entry->value, (const char *)holder->value);
            continue;
        }
        char *folded = path_fold(entry->key);
        map_set(&taken, folded, entry->value);
        free(folded);
        add_source(tps, entry->value, entry->key);
    }
    if (ok && !tps->source_count)
        tps_note(tps, "it has no sprites, so there will be no atlas for it");
    release(taken);
    release(located);
    json_decref(files);
    return ok;
}
