/* Whole files. Messages give the cause and leave the path to the caller. */
#ifndef BASE_FILE_H
#define BASE_FILE_H
#include "base/digest.h"
#include "os/fs.h"

bool stamp_equal(struct stamp a, struct stamp b);
bool file_is_at(int fd, const char *path); /* Whether the path leads to the open file. */

/* False if the file was stamped so shortly before `read_at` (clock_wall) that a later write could
 * leave the same stamp: some file systems keep time in steps of two seconds. */
bool stamp_is_settled(struct stamp stamp, int64_t read_at);

/* Opens a regular file that is no symlink, for reading; -1 on failure. */
int file_open(const char *path, struct stamp *stamp, struct error *err);

/* For art. A location was free of symlinks when it was scanned; this fails if any part of it has
 * become one since. It yields to other programs. `flags` is FS_READ or FS_AT_ONCE. */
int file_open_location(const char *location, enum fs_flags flags, struct stamp *stamp,
                       struct error *err);

/* Append the rest of the file to *out. A NUL follows it, which the size does not count. */
bool file_read_stream(int fd, size_t expected_size, struct buffer *out, struct error *err);
bool file_read(const char *path, struct buffer *out, struct error *err);

/* Whether the file, read from its start, has that digest. Leaves it at its start. */
bool file_matches(int fd, struct digest digest);

bool file_has_digest(const char *path, struct digest digest); /* False if it cannot be read. */

/* Replace the file at once, by a rename, making the folders above it as needed. */
bool file_write(const char *path, struct bytes bytes, struct error *err);
bool file_write_stream(const char *path, int source_fd, struct error *err);

/* The same for a name in an open folder. */
bool file_write_at(int folder, const char *name, struct bytes bytes, struct error *err);
bool file_write_stream_at(int folder, const char *name, int source_fd, struct error *err);
/* With a hard link to another file, or a copy where the file system has none. */
bool file_link_at(const char *existing, int folder, const char *name, struct error *err);

/* Whether a name is that of a temporary file which another run of atlasd left behind. */
bool file_is_abandoned(const char *name);
bool file_is_temporary(const char *name); /* Of any process. */

bool folder_create(const char *path, struct error *err); /* With its parents. */
bool folder_has(const char *folder, const char *name);   /* A symlink to nothing counts. */

/* Whether the location is the folder or lies below it, under whatever name. Both are absolute and
 * free of symlinks, and need not exist. */
bool folder_holds(const char *folder, const char *location);

/* Those directly in it whose names are chosen. It follows no symlink. */
void folder_remove_files(const char *location, bool (*chooses)(const char *name));

#endif
