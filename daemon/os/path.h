/* How each system spells a path. These touch no disk, and either style's rules hold anywhere.
 *
 * Inside the daemon a path is UTF-8 with `/` between its parts. An absolute one starts with its
 * top: `/`, or on Windows `C:/` or `//server/share`. */
#ifndef OS_PATH_H
#define OS_PATH_H
#include <stdbool.h>
#include <stddef.h>

enum path_style { PATH_STYLE_POSIX, PATH_STYLE_WINDOWS };

#ifdef _WIN32
#define PATH_STYLE_HERE PATH_STYLE_WINDOWS
#else
#define PATH_STYLE_HERE PATH_STYLE_POSIX
#endif

/* 0 if it starts in the working directory. On Windows `/art` and `C:art` have a top too, though
 * only the system knows where that is. */
size_t path_top_length(enum path_style style, const char *path);

/* Whether a part of a path is a plain name, and no way to a drive, a stream or another folder. */
bool path_part_is_plain(enum path_style style, const char *part, size_t length);

/* Each respells in place: from what a user typed to the daemon's spelling, and back. */
void path_respell_for_daemon(enum path_style style, char *path);
void path_respell_for_user(enum path_style style, char *path);

#endif
