/* The two file calls of atlasctl's that Windows spells differently. */
#ifndef CTL_FILES_H
#define CTL_FILES_H
#include <stdbool.h>
#include <stdio.h>
#include <sys/stat.h>

/* Of a symbolic link itself, where there are such. */
static inline bool file_status(const char *path, struct stat *status)
{
#ifdef _WIN32
    return stat(path, status) == 0;
#else
    return lstat(path, status) == 0;
#endif
}

static inline bool file_replace(const char *from, const char *to)
{
#ifdef _WIN32
    remove(to);
#endif
    return rename(from, to) == 0;
}

#endif
