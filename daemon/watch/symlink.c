#include "watch/symlink.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_SYMLINKS_IN_A_ROW = 40 }; /* As in Linux. */

enum standing { OUTSIDE, LEFT_OUT, INSIDE };

bool location_is_within(const char *location, const char *folder)
{
    size_t length = strlen(folder);
    return strncmp(location, folder, length) == 0 &&
           (length == 1 || location[length] == '/' || location[length] == 0);
}

bool location_is_excluded(const struct watch_options *options, const char *location)
{
    for (size_t i = 0; i < options->excluded_count; i++)
        if (strcmp(location, options->excluded[i]) == 0)
            return true;
    return false;
}

/* Whether a scan of the root, which holds the location, would get there. */
static bool is_reached(const struct watch_options *options, const char *root, const char *location,
                       bool is_folder)
{
    char *path = xstrdup(location);
    bool reached = true;
    for (; reached && strlen(path) > strlen(root); is_folder = true) {
        char *slash = strrchr(path, '/');
        reached = !options->ignores(slash + 1, is_folder) && !location_is_excluded(options, path);
        *slash = 0;
    }
    free(path);
    return reached;
}

static enum standing standing_of(const struct watch_options *options, const char *location,
                                 bool is_folder)
{
    enum standing standing = OUTSIDE;
    for (size_t i = 0; i < options->root_count && standing != INSIDE; i++)
        if (location_is_within(location, options->roots[i]))
            standing =
                is_reached(options, options->roots[i], location, is_folder) ? INSIDE : LEFT_OUT;
    return standing;
}

static char *refusal_for(const char *location, enum standing standing, bool is_folder)
{
    int folder_length = is_folder ? (int)strlen(location) : strrchr(location, '/') - location;
    return xformat("is a link to %s, which is %s; to allow it, add %.*s as a root", location,
                   standing == OUTSIDE ? "outside the roots" : "left out of the art",
                   folder_length ? folder_length : 1, location);
}

/* Moves to a name in the present folder, or above it. Here the top folder is spelled "". */
static void step(struct destination *to, const char *name, size_t length)
{
    if (length == 2 && strncmp(name, "..", 2) == 0) {
        char *slash = strrchr(to->location, '/');
        if (slash)
            *slash = 0;
    } else if (length > 1 || (length == 1 && *name != '.')) {
        char *next = xformat("%s/%.*s", to->location, (int)length, name);
        free(to->location);
        to->location = next;
        map_set(&to->steps, next, NULL);
    }
}

/* Puts the text of the symlink at to->location before the rest of the way, and steps back from it.
 */
static char *expand(struct destination *to, const char *rest)
{
    char *text = fs_read_symlink(to->location);
    if (!text) {
        to->code = errno;
        return NULL;
    }
    *(text[0] == '/' ? to->location : strrchr(to->location, '/')) = 0;
    char *way = xformat("%s%s", text, rest);
    free(text);
    return way;
}

/* realpath would not tell the steps, and any of them can change where the symlink leads. */
struct destination symlink_resolve(const struct watch_options *options, const char *location)
{
    struct destination to = { .location = xstrdup(location) };
    char *way = expand(&to, "");
    int symlinks = 1;
    for (const char *rest = way; rest && *rest && !to.code;) {
        rest += strspn(rest, "/");
        size_t length = strcspn(rest, "/");
        step(&to, rest, length);
        rest += length;
        if (!fs_info_at(FS_CWD, *to.location ? to.location : "/", 0, &to.info)) {
            to.code = errno;
        } else if (to.info.type != FS_TYPE_SYMLINK) {
            to.code = *rest && to.info.type != FS_TYPE_FOLDER ? ENOTDIR : 0;
        } else if (++symlinks > MAX_SYMLINKS_IN_A_ROW) {
            to.code = ELOOP;
        } else {
            if (!to.refusal && standing_of(options, to.location, *rest) == LEFT_OUT)
                to.refusal = refusal_for(to.location, LEFT_OUT, false);
            char *longer = expand(&to, rest);
            free(way);
            rest = way = longer;
        }
    }
    free(way);

    if (!*to.location) {
        free(to.location);
        to.location = xstrdup("/");
    }
    if (!to.code && !to.refusal) {
        bool is_folder = to.info.type == FS_TYPE_FOLDER;
        enum standing standing = standing_of(options, to.location, is_folder);
        if (standing != INSIDE)
            to.refusal = refusal_for(to.location, standing, is_folder);
    }
    return to;
}
