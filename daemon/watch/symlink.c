#include "watch/symlink.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "base/path.h"
#include "os/path.h"

enum { MAX_SYMLINKS_IN_A_ROW = 40 }; /* As in Linux. */

enum standing { OUTSIDE, LEFT_OUT, INSIDE };

bool location_is_within(const char *location, const char *folder)
{
    return path_below(folder, location);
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
    char *folder = is_folder ? xstrdup(location) : path_folder(location);
    char *refusal = xformat(
        "is a link to %s, which is %s; to allow it, add %s as a root", path_shown(location).text,
        standing == OUTSIDE ? "outside the roots" : "left out of the art", path_shown(folder).text);
    free(folder);
    return refusal;
}

/* Takes over the location. */
static void move(struct destination *to, char *location)
{
    free(to->location);
    to->location = location;
}

/* Moves to a name in the present folder, or above it. */
static void step(struct destination *to, const char *part, size_t length)
{
    char *name = xformat("%.*s", (int)length, part);
    if (strcmp(name, "..") == 0) {
        move(to, path_folder(to->location));
    } else if (*name && strcmp(name, ".") != 0) {
        move(to, path_join(to->location, name));
        map_set(&to->steps, to->location, NULL);
    }
    free(name);
}

/* Puts the text of the symlink at to->location before the rest of the way, and moves to where that
 * starts. */
static char *expand(struct destination *to, const char *rest)
{
    char *text = fs_read_symlink(to->location);
    if (!text) {
        to->code = errno;
        return NULL;
    }
    int top = (int)path_top_length(PATH_STYLE_HERE, text);
    if (top == 1) /* On Windows, the top of the symlink's own drive. */
        to->location[path_top_length(PATH_STYLE_HERE, to->location)] = 0;
    else
        move(to, top ? xformat("%.*s", top, text) : path_folder(to->location));
    char *way = xformat("%s%s", text[top] ? text + top : ".", rest);
    free(text);
    return way;
}

/* A symlink's text may have another case than the disk, or a short name, or another drive letter.
 */
static void take_spelling_of_disk(struct destination *to)
{
    char *spelled = path_absolute(to->location);
    if (strcmp(spelled, to->location) != 0)
        map_set(&to->steps, spelled, NULL);
    move(to, spelled);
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
        if (!fs_info_at(FS_CWD, to.location, 0, &to.info)) {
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

    if (!to.code && !to.refusal) {
        take_spelling_of_disk(&to);
        bool is_folder = to.info.type == FS_TYPE_FOLDER;
        enum standing standing = standing_of(options, to.location, is_folder);
        if (standing != INSIDE)
            to.refusal = refusal_for(to.location, standing, is_folder);
    }
    return to;
}
