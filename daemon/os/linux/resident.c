#include "os/resident.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

int64_t resident_bytes(void)
{
#if defined __SANITIZE_ADDRESS__ || defined __SANITIZE_THREAD__
    return 0; /* Most of it would be the sanitizer's. */
#else
    char text[128] = "";
    int fd = open("/proc/self/statm", O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return 0;
    const char *second = read(fd, text, sizeof text - 1) > 0 ? strchr(text, ' ') : NULL;
    close(fd);
    return second ? strtoll(second, NULL, 10) * sysconf(_SC_PAGESIZE) : 0;
#endif
}
