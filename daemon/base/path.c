#include "base/path.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <utf8proc.h>

#include "base/memory.h"
#include "base/text.h"
#include "os/fs.h"
#include "os/path.h"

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
        if (!path_part_is_plain(PATH_STYLE_HERE, path, length))
            return false;
        if (!path[length])
            return true;
    }
}

bool path_is_top(const char *path)
{
    return *path && !path[path_top_length(PATH_STYLE_HERE, path)];
}

const char *path_below(const char *folder, const char *path)
{
    size_t length = strlen(folder);
    if (strncmp(path, folder, length) != 0)
        return NULL;
    if (!path[length] || (length && folder[length - 1] == '/'))
        return path + length;
    return path[length] == '/' ? path + length + 1 : NULL;
}

struct shown_path path_shown(const char *path)
{
    struct shown_path shown;
    snprintf(shown.text, sizeof shown.text, "%s", path);
    path_respell_for_user(PATH_STYLE_HERE, shown.text);
    return shown;
}

char *path_from_user(const char *typed)
{
    char *path = xstrdup(typed);
    path_respell_for_daemon(PATH_STYLE_HERE, path);
    return path;
}

char *path_join(const char *folder, const char *below)
{
    size_t length = strlen(folder);
    bool is_bare_drive = length == 2 && path_is_top(folder) && folder[1] == ':';
    size_t slash = length && folder[length - 1] != '/' && !is_bare_drive && *below;
    size_t rest = strlen(below) + 1;
    char *path = memcpy(xcalloc(length + slash + rest, 1), folder, length + 1);
    path[length] = '/';
    memcpy(path + length + slash, below, rest);
    return path;
}

/* Where the last part of a path lies, slashes after it aside. Of a top it is empty. */
static size_t find_last_part(const char *path, size_t *length)
{
    size_t top = path_top_length(PATH_STYLE_HERE, path), end = strlen(path);
    while (end > top && path[end - 1] == '/')
        end--;
    size_t start = end;
    while (start > top && path[start - 1] != '/')
        start--;
    *length = end - start;
    return start;
}

char *path_folder(const char *path)
{
    size_t length, end = find_last_part(path, &length);
    while (end > path_top_length(PATH_STYLE_HERE, path) && path[end - 1] == '/')
        end--;
    return end ? xformat("%.*s", (int)end, path) : xstrdup(".");
}

static bool is_absolute_somewhere(const char *written)
{
    bool has_drive = path_top_length(PATH_STYLE_WINDOWS, written) > 1 && written[1] == ':';
    written += has_drive ? 2 : 0;
    return *written == '/' || *written == '\\';
}

char *path_beside(const char *from, const char *relative)
{
    if (is_absolute_somewhere(relative))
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

char *path_fold(const char *path)
{
    char *folded = xstrdup(path);
    bool is_ascii = true;
    for (char *c = folded; *c; c++) {
        is_ascii &= (unsigned char)*c < 0x80;
        *c = ascii_lower(*c);
    }
    utf8proc_uint8_t *mapped;
    if (is_ascii || utf8proc_map((const utf8proc_uint8_t *)path, 0, &mapped,
                                 UTF8PROC_NULLTERM | UTF8PROC_STABLE | UTF8PROC_COMPOSE |
                                     UTF8PROC_CASEFOLD) < 0)
        return folded;
    free(folded);
    return (char *)mapped;
}

char *path_find_spelling(const char *folder, const char *name)
{
    char *wanted = path_fold(name), *found = NULL;
    int count = 0;
    struct fs_entries *entries = fs_entries_open(folder, FS_FOLLOW);
    for (const char *entry; entries && (entry = fs_entries_next(entries));) {
        char *folded = path_fold(entry);
        if (strcmp(folded, wanted) == 0) {
            free(found);
            found = count++ ? NULL : xstrdup(entry);
        }
        free(folded);
    }
    fs_entries_close(entries);
    free(wanted);
    return found;
}

/* Whether the system gives a name back in the case that it was asked for, as Linux does on FAT.
 * Asking saves listing each folder on the way. */
static bool may_be_spelled_otherwise(const char *real)
{
    char *other = xstrdup(real);
    bool is_ascii = true;
    for (char *c = other + (path_name(real) - real); *c; c++) {
        is_ascii &= (unsigned char)*c < 0x80;
        if ((*c >= 'a' && *c <= 'z') || (*c >= 'A' && *c <= 'Z'))
            *c ^= 'a' - 'A';
    }
    bool has_letters = strcmp(other, real) != 0;
    char *answer = has_letters && fs_exists(FS_CWD, other) ? fs_resolve(other) : NULL;
    bool may_be = has_letters ? answer && strcmp(answer, real) != 0 : !is_ascii;
    free(answer);
    free(other);
    return may_be;
}

static char *spell_as_on_disk(const char *real)
{
    size_t length, start = find_last_part(real, &length);
    if (!length)
        return xformat("%.*s", (int)start, real);
    char *given_folder = path_folder(real);
    char *folder = spell_as_on_disk(given_folder);
    char *name = may_be_spelled_otherwise(real) ? path_find_spelling(folder, real + start) : NULL;
    char *path = path_join(folder, name ? name : real + start);
    free(name);
    free(folder);
    free(given_folder);
    return path;
}

static char *resolve(const char *path)
{
    char *real = fs_resolve(path);
    char *spelled = real ? spell_as_on_disk(real) : NULL;
    free(real);
    return spelled;
}

static char *make_absolute(const char *path)
{
    char *real = resolve(path);
    size_t length, start = find_last_part(path, &length);
    if (real || !length || strcmp(path, ".") == 0)
        return real ? real : xstrdup(path);

    char *name = xformat("%.*s", (int)length, path + start);
    char *parent = path_folder(path);
    char *folder = make_absolute(parent);
    char *joined = strcmp(name, "..") == 0 ? path_folder(folder)
                                           : path_join(folder, strcmp(name, ".") == 0 ? "" : name);
    free(folder);
    free(parent);
    free(name);
    /* After a `..`, the way may be back among names that exist, and those may be symlinks. */
    real = resolve(joined);
    if (!real)
        return joined;
    free(joined);
    return real;
}

char *path_absolute(const char *path)
{
    char *respelled = path_from_user(*path ? path : ".");
    char *absolute = make_absolute(respelled);
    free(respelled);
    return absolute;
}
