/* Paths as text, spelled as os/path.h says. */
#ifndef BASE_PATH_H
#define BASE_PATH_H
#include <stdbool.h>

const char *path_name(const char *path);      /* After the last `/`. */
const char *path_extension(const char *path); /* From the name's last `.`, or the path's end. */

/* `extensions` is a list such as ".jpg .jpeg". Case does not matter. */
bool path_has_extension(const char *path, const char *extensions);

/* Whether it is relative, and each of its parts is a plain name: not empty, `.` or `..`. */
bool path_descends(const char *path);

bool path_is_top(const char *path); /* `/`, a drive or a share. */

/* What follows the folder in the path: "" if they are equal, and NULL if it lies elsewhere. This
 * goes by spelling, so both must come from path_absolute, or lie below what does. */
const char *path_below(const char *folder, const char *path);

/* For a message: as the system's users write it, and cut short if it is very long. */
struct shown_path {
    char text[1024];
};
struct shown_path path_shown(const char *path);

/* The caller frees these. */

char *path_from_user(const char *typed);
char *path_join(const char *folder, const char *below); /* The folder may be a top. */

/* The folder that holds it: `a` for `a/b` and `a/b/`, `.` for `a`, and for a top that top. */
char *path_folder(const char *path);

/* `relative` as seen from the folder of the file `from`, with `.`, `..` and `\` resolved.
 * NULL if it is absolute on any system, or climbs above where `from` starts. */
char *path_beside(const char *from, const char *relative);

/* The reverse: the path that leads from the folder of the file `from` to `to`. */
char *path_between(const char *from, const char *to);

/* Absolute, free of symlinks and spelled as the disk has it, whether or not its last parts exist
 * yet. It takes a path as a user typed it, too. */
char *path_absolute(const char *path);

/* The same text for all the spellings that some disk takes for one name: those that differ in case,
 * or in how their accents are composed. */
char *path_fold(const char *path);

/* The one name in a folder that folds as this one does. NULL if there is none, or several. */
char *path_find_spelling(const char *folder, const char *name);

#endif
