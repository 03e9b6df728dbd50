/* What system.c needs of system_posix.c or system_windows.c. */
#ifndef CLIENT_IO_SYSTEM_CALLS_H
#define CLIENT_IO_SYSTEM_CALLS_H
#include "client/io/system.h"

#ifdef _WIN32
#define PATH_SEPARATORS "/\\"
#else
#define PATH_SEPARATORS "/"
#endif

/* A regular file, for reading bytes; or NULL, with errno set. */
FILE *atlasd_disk_open(const char *path, uint64_t *size);
void atlasd_disk_make_folder(const char *path);

#endif
