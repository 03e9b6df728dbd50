#include "client/io/system.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#ifdef _WIN32
#define PATH_SEPARATORS "/\\"
#else
#define PATH_SEPARATORS "/"
#endif

char *atlasd_read_whole(const char *path, size_t limit, size_t *size)
{
    uint64_t length;
    FILE *file = atlasd_disk_open(path, &length);
    if (!file)
        return NULL;
    char *bytes = length <= limit ? malloc((size_t)length + 1) : NULL;
    if (bytes)
        *size = fread(bytes, 1, (size_t)length, file);
    int code = length <= limit ? errno : EFBIG;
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
    for (char *end = path; (end = strpbrk(end + 1, PATH_SEPARATORS));) {
        char separator = *end;
        *end = '\0';
        atlasd_disk_make_folder(path);
        *end = separator;
    }
}
