/* For realpath and flock. */
#define _DEFAULT_SOURCE // NOLINT(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)
#include "client/ctl/system.h"

#include <fcntl.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

void output_init(void)
{
}

enum file_kind file_kind(const char *path)
{
    struct stat status;
    if (lstat(path, &status) < 0)
        return FILE_ABSENT;
    return S_ISREG(status.st_mode)   ? FILE_REGULAR
           : S_ISDIR(status.st_mode) ? FILE_FOLDER
                                     : FILE_OTHER;
}

FILE *file_create_new(const char *path)
{
    return fopen(path, "wbx");
}

bool file_copy_mode(const char *from, const char *to)
{
    struct stat status;
    return stat(from, &status) < 0 || chmod(to, status.st_mode & 0777) == 0;
}

bool file_replace(const char *from, const char *to)
{
    return rename(from, to) == 0;
}

char *folder_location(const char *folder)
{
    return realpath(folder, NULL);
}

int folder_lock(const char *folder)
{
    int fd = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (fd >= 0)
        flock(fd, LOCK_EX);
    return fd;
}

void folder_unlock(int lock)
{
    if (lock >= 0)
        close(lock);
}

void pause_for(int milliseconds)
{
    nanosleep(&(struct timespec){ milliseconds / 1000, milliseconds % 1000 * 1000000L }, NULL);
}

int64_t wall_microseconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    return (int64_t)now.tv_sec * 1000000 + now.tv_nsec / 1000;
}
