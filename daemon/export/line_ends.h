/* Notices text whose line ends have been converted since the last build, as Git does on Windows, so
 * that `--check` can name the cause. Files ship byte for byte, so it is a real difference.
 * Any thread may call line_ends_examine and line_ends_examine_file. */
#ifndef EXPORT_LINE_ENDS_H
#define EXPORT_LINE_ENDS_H
#include "base/buffer.h"
#include "base/map.h"

struct line_ends; /* A shared block. */

struct line_ends *line_ends_new(const struct map *listing);

/* Each logs a warning if a listed file is this one with other line ends, but only for the first. */
void line_ends_examine(struct line_ends *line_ends, const char *name, struct bytes bytes);
void line_ends_examine_file(struct line_ends *line_ends, const char *path);

#endif
