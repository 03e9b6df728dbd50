#include "project/locations.h"

#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/memory.h"
#include "base/path.h"
#include "os/path.h"

/* Gives where the path starts, for the caller to free, and moves *path past any top. */
static char *take_start(const char *config_path, const char **path)
{
    int top = (int)path_top_length(PATH_STYLE_HERE, *path);
    int own_top = (int)path_top_length(PATH_STYLE_HERE, config_path);
    /* On Windows `/art` is on the config's drive, wherever the command runs. */
    char *start = !top                  ? path_folder(config_path)
                  : top == 1 && own_top ? xformat("%.*s", own_top, config_path)
                                        : xformat("%.*s", top, *path);
    *path += top;
    return start;
}

static char *as_written(const char *config_path, const char *path)
{
    char *start = take_start(config_path, &path);
    char *location = path_join(start, path);
    free(start);
    return location;
}

static char *as_on_windows(const char *config_path, const char *path)
{
    char *location = take_start(config_path, &path);
    for (size_t length; *path; path += length + (path[length] != 0)) {
        length = strcspn(path, "/\\");
        char *name = xformat("%.*s", (int)length, path);
        char *other = folder_has(location, name) ? NULL : path_find_spelling(location, name);
        char *next = path_join(location, other ? other : name);
        free(other);
        free(name);
        free(location);
        location = next;
    }
    return location;
}

char *location_from_config(const char *config_path, const char *written)
{
    char *path = path_from_user(written);
    char *location = as_written(config_path, path);
    if (!fs_exists(FS_CWD, location)) {
        free(location);
        location = as_on_windows(config_path, path);
    }
    char *absolute = path_absolute(location);
    free(location);
    free(path);
    return absolute;
}

bool location_is_foreign(const char *config_path, const char *written)
{
    if (PATH_STYLE_HERE == PATH_STYLE_WINDOWS)
        return false;
    char *path = xstrdup(written);
    path_respell_for_daemon(PATH_STYLE_WINDOWS, path);
    size_t top = path_top_length(PATH_STYLE_WINDOWS, path);
    /* `//usr/share` and `a:b` are paths here too, if they begin with something that exists. */
    size_t slashes = strspn(written, "/");
    char *first = xformat("%.*s", (int)(slashes + strcspn(written + slashes, "/")), written);
    char *location = as_written(config_path, first);
    bool is_foreign = (top > 1 || written[0] == '\\') && !fs_exists(FS_CWD, location);
    free(location);
    free(first);
    free(path);
    return is_foreign;
}
