#include "client/io/system.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

char *atlasd_read_whole(const char *path, size_t limit, size_t *size)
{
    struct stat status;
    if (stat(path, &status) < 0)
        return NULL;
    if (!S_ISREG(status.st_mode) || (uint64_t)status.st_size > limit) {
        errno = S_ISREG(status.st_mode) ? EFBIG : EINVAL;
        return NULL;
    }
    FILE *file = fopen(path, "rb");
    if (!file)
        return NULL;
    char *bytes = malloc((size_t)status.st_size + 1);
    if (bytes)
        *size = fread(bytes, 1, (size_t)status.st_size, file);
    int code = errno;
    if (ferror(file)) {
        free(bytes);
        bytes = NULL;
    }
    fclose(file);
    errno = code;
    return bytes;
}

void atlasd_make_folders_above(char *path)
{
    for (char *slash = path; (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
#ifdef _WIN32
        mkdir(path);
#else
        mkdir(path, 0777);
#endif
        *slash = '/';
    }
}

void atlasd_host_name(char *name, size_t size)
{
#ifdef _WIN32
    /* There gethostname needs Winsock, which a build without networking does not link. */
    const char *host = getenv("COMPUTERNAME");
    snprintf(name, size, "%s", host ? host : "");
#else
    if (gethostname(name, size - 1) != 0)
        name[0] = '\0';
#endif
}

uint32_t atlasd_process_id(void)
{
    return (uint32_t)getpid();
}
