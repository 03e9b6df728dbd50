#include "client/io/system.h"

#ifndef _WIN32
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static FILE *open_stream(const char *path, int flags, const char *mode)
{
    int descriptor = open(path, flags | O_CLOEXEC, 0666);
    FILE *file = descriptor < 0 ? NULL : fdopen(descriptor, mode);
    if (descriptor >= 0 && !file)
        close(descriptor);
    return file;
}

FILE *atlasd_disk_open(const char *path, uint64_t *size)
{
    struct stat status;
    if (stat(path, &status) < 0)
        return NULL;
    *size = (uint64_t)status.st_size;
    errno = EINVAL;
    return S_ISREG(status.st_mode) ? open_stream(path, O_RDONLY, "rb") : NULL;
}

FILE *atlasd_disk_create(const char *path)
{
    return open_stream(path, O_WRONLY | O_CREAT | O_TRUNC, "wb");
}

void atlasd_disk_make_folder(const char *path)
{
    mkdir(path, 0777);
}

bool atlasd_disk_remove(const char *path)
{
    return unlink(path) == 0;
}

void atlasd_disk_touch(const char *path)
{
    utimensat(AT_FDCWD, path, NULL, 0);
}

void atlasd_disk_list(const char *folder,
                      void (*visit)(void *context, const struct disk_file *file), void *context)
{
    DIR *listing = opendir(folder);
    if (!listing)
        return;
    struct stat status;
    for (const struct dirent *item; (item = readdir(listing));)
        if (fstatat(dirfd(listing), item->d_name, &status, 0) == 0 && S_ISREG(status.st_mode))
            visit(context,
                  &(struct disk_file){ item->d_name, (uint64_t)status.st_size, status.st_mtime });
    closedir(listing);
}

char *atlasd_variable(const char *name)
{
    const char *value = getenv(name);
    return value && value[0] ? strdup(value) : NULL;
}

void atlasd_host_name(char *name, size_t size)
{
    if (gethostname(name, size - 1) != 0)
        name[0] = '\0';
}

void atlasd_program_name(char *name, size_t size)
{
#ifdef __APPLE__
    snprintf(name, size, "%s", getprogname());
#else
    /* Its first argument, which on Android is the app's package. */
    char path[4096] = "";
    FILE *file = open_stream("/proc/self/cmdline", O_RDONLY, "rb");
    if (!file)
        return;
    path[fread(path, 1, sizeof path - 1, file)] = '\0';
    fclose(file);
    const char *slash = strrchr(path, '/');
    snprintf(name, size, "%.*s", (int)size - 1, slash ? slash + 1 : path);
#endif
}

uint32_t atlasd_process_id(void)
{
    return (uint32_t)getpid();
}
#endif
