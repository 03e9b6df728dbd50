/* Paths as text, with `/` between their parts. */
#ifndef BASE_PATH_H
#define BASE_PATH_H
#include <stdbool.h>

const char *path_name(const char *path);      /* After the last `/`. */
const char *path_extension(const char *path); /* From the name's last `.`, or the path's end. */

/* `extensions` is a list such as ".jpg .jpeg". Case does not matter. */
bool path_has_extension(const char *path, const char *extensions);

/* Whether it is relative, and none of its parts is empty, `.` or `..`. */
bool path_descends(const char *path);

/* The caller frees these. */

/* The folder that holds it: `a` for `a/b` and `a/b/`, `.` for `a`, and `/` for `/a` and `/`. */
char *path_folder(const char *path);

/* `relative` as seen from the folder of the file `from`, with `.`, `..` and `\` resolved.
 * NULL if it is absolute or climbs above where `from` starts. */
char *path_beside(const char *from, const char *relative);

/* The reverse: the path that leads from the folder of the file `from` to `to`. */
char *path_between(const char *from, const char *to);

/* Absolute and free of symlinks, whether or not its last parts exist yet. */
char *path_absolute(const char *path);

#endif
