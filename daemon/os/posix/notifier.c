/* POSIX has no news of changes, so no notifier opens and every folder is polled. */
#include "os/notifier.h"

#include <stdlib.h>

const char notifier_name[] = "polling";

int notifier_open(const char **reason)
{
    *reason = "this build of atlasd has no other way to follow changes";
    return -1;
}

const char *notifier_blind_spot(int folder_fd)
{
    (void)folder_fd;
    return NULL;
}

/* The rest take an open notifier. */

void notifier_close(int fd)
{
    (void)fd;
    abort();
}

int notifier_add(int fd, const char *location, enum notifier_scope scope, const char **reason)
{
    (void)fd, (void)location, (void)scope, (void)reason;
    abort();
}

void notifier_remove(int fd, int number)
{
    (void)fd, (void)number;
    abort();
}

void notifier_read(int fd, void (*take)(void *context, const struct notice *notice), void *context)
{
    (void)fd, (void)take, (void)context;
    abort();
}

bool notifier_is_drained(int fd)
{
    (void)fd;
    abort();
}
