/* Files opened with FS_YIELDS. Such a descriptor is no handle: its handle comes and goes. */
#ifndef OS_WINDOWS_FS_YIELD_H
#define OS_WINDOWS_FS_YIELD_H
#include "os/windows/fs_native.h"

int yield_open(const char *path, enum fs_flags flags);
bool yield_owns(int fd);
void yield_close(int fd);

int64_t yield_read(int fd, void *data, DWORD size, int64_t offset); /* -1 is where it left off. */
void yield_rewind(int fd);

#endif
