#include "command/background.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/wait.h>
#include <unistd.h>
#ifdef HAVE_SYSTEMD
#include <systemd/sd-daemon.h>
#endif

#include "base/clock.h"
#include "base/log.h"
#include "base/process.h"
#include "command/command.h"

void standard_streams_fill(void)
{
    int fd;
    do
        fd = open("/dev/null", O_RDWR | O_CLOEXEC);
    while (fd >= 0 && fd <= STDERR_FILENO);
    close(fd);
}

static enum exit_status wait_for_start(pid_t child, int from_child)
{
    char byte;
    if (read(from_child, &byte, 1) == 1)
        return EXIT_OK;
    int status = 0;
    waitpid(child, &status, 0);
    if (WIFSIGNALED(status))
        log_error("the daemon ended before it was listening: %s", strsignal(WTERMSIG(status)));
    return WIFEXITED(status) && WEXITSTATUS(status) == EXIT_USAGE ? EXIT_USAGE : EXIT_FAILED;
}

int old_background_begin(struct error *err)
{
    /* A pipe or lock that the caller handed down would be held for weeks. */
    closefrom(STDERR_FILENO + 1);
    /* If the caller ignored it, the child's exit status would be thrown away. */
    signal(SIGCHLD, SIG_DFL);
    int ends[2];
    pid_t child = pipe2(ends, O_CLOEXEC) == 0 ? fork() : -1;
    if (child < 0) {
        error_set(err, errno, "cannot go into the background");
        return -1;
    }
    close(ends[child ? 1 : 0]);
    if (child)
        _exit((int)wait_for_start(child, ends[0]));
    /* The working directory stays, so that the command line still tells which art is served. */
    setsid();
    return ends[1];
}

void old_background_finish(int parent)
{
    int nothing = open("/dev/null", O_RDWR | O_CLOEXEC);
    dup2(nothing, STDIN_FILENO);
    dup2(nothing, STDOUT_FILENO);
    close(nothing);
    dprintf(parent, "\n");
    close(parent);
}

bool descriptor_is_at(int fd, const char *path)
{
    struct stat opened;
    struct stat named;
    return fstat(fd, &opened) == 0 && stat(path, &named) == 0 && file_is_same(&opened, &named);
}

static bool claim_pid_file(int fd, const char *path, struct error *err)
{
    int code = flock(fd, LOCK_EX | LOCK_NB) < 0 ? errno : 0;
    char text[32] = "";
    struct stat status;
    if (fstat(fd, &status) < 0 || !S_ISREG(status.st_mode) ||
        read(fd, text, sizeof text - 1) != status.st_size || text[strspn(text, "0123456789 \r\n")])
        return error_set(err, 0, "%s is there already and is no pid file; choose another", path);
    if (code == EWOULDBLOCK) {
        char *holder = process_describe((pid_t)strtol(text, NULL, 10));
        error_set(err, 0, "the pid file %s is in use by %s", path, holder);
        free(holder);
        return false;
    }
    if (code || ftruncate(fd, 0) < 0 || dprintf(fd, "%d\n", getpid()) < 0)
        return error_set(err, code ? code : errno, "cannot write the pid file %s", path);
    return true;
}

int pid_file_create(const char *path, struct error *err)
{
    for (;;) {
        int fd = open(path, O_RDWR | O_CREAT | O_APPEND | O_CLOEXEC | O_NOFOLLOW | O_NOCTTY, 0644);
        if (fd < 0) {
            error_set(err, errno, "cannot write the pid file %s", path);
            return -1;
        }
        bool is_claimed = claim_pid_file(fd, path, err);
        /* Its last owner may have removed it between the open and the lock. */
        if (is_claimed && descriptor_is_at(fd, path))
            return fd;
        close(fd);
        if (!is_claimed)
            return -1;
    }
}

void pid_file_remove(const char *path, int fd)
{
    if (descriptor_is_at(fd, path))
        unlink(path);
    close(fd);
}

/* Takes over the text. */
static void notify(char *state)
{
#ifdef HAVE_SYSTEMD
    sd_notify(0, state);
#endif
    free(state);
}

void notify_ready(const char *url)
{
    notify(xformat("READY=1\nSTATUS=listening on %s", url));
}

void notify_reloading(void)
{
    notify(xformat("RELOADING=1\nMONOTONIC_USEC=%" PRId64, clock_steady() / 1000));
}

void notify_stopping(void)
{
    notify(xstrdup("STOPPING=1"));
}
