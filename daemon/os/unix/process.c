#include "os/process.h"

#include <dlfcn.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

#include "os/unix/unix.h"

void process_init(const char *program)
{
    /* If our parent ignored it, our children's exit statuses would be thrown away. */
    signal(SIGCHLD, SIG_DFL);
    backend_note_program(program);
}

int process_id(void)
{
    return getpid();
}

int64_t process_descriptor_limit(void)
{
    struct rlimit limit;
    if (getrlimit(RLIMIT_NOFILE, &limit) < 0)
        return -1;
    return limit.rlim_cur < INT_MAX ? (int64_t)limit.rlim_cur : INT_MAX;
}

void process_raise_descriptor_limit(void)
{
    struct rlimit limit;
    if (getrlimit(RLIMIT_NOFILE, &limit) < 0)
        return;
    limit.rlim_cur = limit.rlim_max;
#ifdef OPEN_MAX /* macOS refuses more, though it gives the most as infinite. */
    limit.rlim_cur = limit.rlim_max < OPEN_MAX ? limit.rlim_max : OPEN_MAX;
#endif
    setrlimit(RLIMIT_NOFILE, &limit);
}

void *library_open(const char *name)
{
    return dlopen(name, RTLD_LAZY | RTLD_LOCAL);
}

void *library_find(void *library, const char *symbol)
{
    return dlsym(library, symbol);
}

const char *library_error(void)
{
    return dlerror();
}

#ifdef __APPLE__
#define CACHE_IN_HOME "Library/Caches"
#else
#define CACHE_IN_HOME ".cache"
#endif

char *user_cache_folder(void)
{
    const char *cache = getenv("XDG_CACHE_HOME");
    const char *home = getenv("HOME");
    if (cache && cache[0] == '/')
        return strdup(cache);
    char path[PATH_MAX];
    return home && *home &&
                   snprintf(path, sizeof path, "%s/" CACHE_IN_HOME, home) < (int)sizeof path
               ? strdup(path)
               : NULL;
}
