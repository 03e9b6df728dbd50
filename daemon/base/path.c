#include "base/path.h"

#include <libgen.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "base/memory.h"
#include "os/fs.h"

const char *path_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

const char *path_extension(const char *path)
{
    const char *dot = strrchr(path_name(path), '.');
    return dot ? dot : path + strlen(path);
}

bool path_has_extension(const char *path, const char *extensions)
{
    size_t path_length = strlen(path);
    while (*extensions) {
        size_t length = strcspn(extensions, " ");
        if (length <= path_length &&
            strncasecmp(path + path_length - length, extensions, length) == 0)
            return true;
        extensions += length + (extensions[length] == ' ');
    }
    return false;
}

bool path_descends(const char *path)
{
    for (size_t length;; path += length + 1) {
        length = strcspn(path, "/");
        if (length <= 2 && strspn(path, ".") == length)
            return false;
        if (!path[length])
            return true;
    }
}

char *path_folder(const char *path)
{
    char *copy = xstrdup(path);
    char *folder = xstrdup(dirname(copy));
    free(copy);
    return folder;
}

char *path_beside(const char *from, const char *relative)
{
    if (relative[0] == '/' || relative[0] == '\\')
        return NULL;
    char *path = xformat("%.*s%s", (int)(path_name(from) - from), from, relative);
    size_t used = path_name(from) - from;
    for (size_t length; *relative; relative += length + (relative[length] != 0)) {
        length = strcspn(relative, "/\\");
        if (length == 2 && strncmp(relative, "..", 2) == 0) {
            if (!used) {
                free(path);
                return NULL;
            }
            for (used--; used && path[used - 1] != '/';)
                used--;
        } else if (length > 1 || (length == 1 && relative[0] != '.')) {
            memcpy(path + used, relative, length);
            used += length;
            if (relative[length])
                path[used++] = '/';
        }
    }
    path[used] = 0;
    return path;
}

char *path_between(const char *from, const char *to)
{
    size_t common = 0;
    for (size_t i = 0; from[i] && from[i] == to[i]; i++)
        common = from[i] == '/' ? i + 1 : common;
    char *path = xstrdup(to + common);
    for (const char *slash = from + common; (slash = strchr(slash, '/')); slash++) {
        char *longer = xformat("../%s", path);
        free(path);
        path = longer;
    }
    return path;
}

char *path_absolute(const char *path)
{
    char *real = fs_resolve(*path ? path : ".");
    if (real || !*path)
        return real ? real : xstrdup(".");

    const char *name = path_name(path);
    char *parent = xformat("%.*s", (int)(name - path) - (name > path + 1), path);
    char *folder = path_absolute(parent);
    if (strcmp(name, "..") == 0)
        folder[MAX(path_name(folder) - folder - 1, 1)] = 0;
    if (strcmp(name, ".") == 0 || strcmp(name, "..") == 0)
        name = "";
    char *joined = xformat("%s%s%s", folder, *name && strcmp(folder, "/") != 0 ? "/" : "", name);
    free(folder);
    free(parent);
    /* After a `..`, the way may be back among names that exist, and those may be symlinks. */
    real = fs_resolve(joined);
    if (!real)
        return joined;
    free(joined);
    return real;
}
