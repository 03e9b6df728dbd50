#include "os/desktop.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "os/unix/unix.h"

#ifdef __APPLE__
#define OPENER "open"
#else
#define OPENER "xdg-open"
#endif

/* In a group of its own and with none of our streams, so that Ctrl-C spares it, and whoever reads
 * our output does not wait for it. */
static int spawn(pid_t *pid, const char *program, const char *url)
{
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
        posix_spawn_file_actions_addopen(&actions, fd, "/dev/null", O_RDWR, 0);
    sigset_t ignored;
    sigemptyset(&ignored);
    sigaddset(&ignored, SIGPIPE);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigdefault(&attributes, &ignored);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGDEF);
    int code = posix_spawnp(pid, program, &actions, &attributes,
                            (char *[]){ (char *)program, (char *)url, NULL }, environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    return code;
}

static void *reap(void *pid)
{
    waitpid((pid_t)(intptr_t)pid, NULL, 0);
    return NULL;
}

/* BROWSER may also be a list or a command, which xdg-open reads for itself. */
bool desktop_open_url(const char *url)
{
    const char *browser = getenv("BROWSER");
    pid_t pid;
    int code = browser && spawn(&pid, browser, url) == 0 ? 0 : spawn(&pid, OPENER, url);
    pthread_t reaper;
    /* NOLINTNEXTLINE(performance-no-int-to-ptr) */
    if (!code && pthread_create(&reaper, NULL, reap, (void *)(intptr_t)pid) == 0)
        pthread_detach(reaper);
    errno = code;
    return !code;
}

bool desktop_drops_files(void)
{
    return false;
}

bool desktop_owns_window(void)
{
    return false;
}

void desktop_settle_in(const char *title)
{
    (void)title;
}
