#include "os/console.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "os/fs.h"

static int to_parent = -1;

static int open_nothing(void)
{
    return open("/dev/null", O_RDWR | O_CLOEXEC);
}

void console_init(void)
{
}

void console_fill(void)
{
    int fd;
    do
        fd = open_nothing();
    while (fd >= 0 && fd <= STDERR_FILENO);
    fs_close(fd);
}

int console_fd(enum console_stream stream)
{
    return stream == CONSOLE_OUTPUT ? STDOUT_FILENO : STDERR_FILENO;
}

bool console_is_terminal(enum console_stream stream)
{
    return isatty(console_fd(stream));
}

/* systemd names the journal's stream by device and inode. */
bool console_is_journal(enum console_stream stream)
{
    const char *journal = getenv("JOURNAL_STREAM");
    struct fs_info info;
    if (!journal || !fs_info(console_fd(stream), &info))
        return false;
    char output[48];
    snprintf(output, sizeof output, "%" PRIu64 ":%" PRIu64, info.device,
             (uint64_t)info.stamp.inode);
    return strcmp(journal, output) == 0;
}

bool console_send_errors(const char *path)
{
    /* Without O_NONBLOCK, a pipe that nobody reads would hold up every thread. */
    int fd = open(path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC | O_NOCTTY | O_NONBLOCK, 0640);
    if (fd < 0)
        return false;
    dup2(fd, STDERR_FILENO);
    close(fd);
    return true;
}

/* The size is asked for each time, because logrotate may have cut or moved the file. */
void console_rotate_errors(const char *path, const char *old_path, int64_t limit)
{
    struct stat ours, named;
    if (fstat(STDERR_FILENO, &ours) < 0 || !S_ISREG(ours.st_mode) || ours.st_size < limit)
        return;
    bool was_moved = stat(path, &named) < 0 || named.st_ino != ours.st_ino;
    bool is_new = (was_moved || rename(path, old_path) == 0) && console_send_errors(path);
    if (!is_new && ftruncate(STDERR_FILENO, 0) == 0)
        fputs(LOG_WAS_EMPTIED, stderr);
}

/* A pipe or lock that the caller handed down would be held for weeks. */
static void close_inherited(void)
{
    struct fs_entries *entries = fs_entries_open("/dev/fd", FS_FOLLOW);
    for (const char *name; entries && (name = fs_entries_next(entries));) {
        int fd = atoi(name);
        if (fd > STDERR_FILENO && fd != fs_entries_folder(entries))
            close(fd);
    }
    fs_entries_close(entries);
}

static struct background wait_for_start(pid_t child, int from_child)
{
    char byte;
    if (read(from_child, &byte, 1) == 1)
        return (struct background){ BACKGROUND_STARTED, 0 };
    int status = 0;
    waitpid(child, &status, 0);
    return (struct background){ BACKGROUND_ENDED,
                                WIFSIGNALED(status) ? -WTERMSIG(status) : WEXITSTATUS(status) };
}

struct background background_begin(void)
{
    close_inherited();
    int ends[2];
    pid_t child = pipe(ends) == 0 ? fork() : -1;
    if (child < 0)
        return (struct background){ BACKGROUND_FAILED, errno };
    close(ends[child ? 1 : 0]);
    if (child)
        return wait_for_start(child, ends[0]);
    /* The working directory stays, so that the command line still tells which art is served. */
    setsid();
    to_parent = ends[1];
    fcntl(to_parent, F_SETFD, FD_CLOEXEC);
    return (struct background){ BACKGROUND_CHILD, 0 };
}

void background_finish(void)
{
    int nothing = open_nothing();
    dup2(nothing, STDIN_FILENO);
    dup2(nothing, STDOUT_FILENO);
    close(nothing);
    dprintf(to_parent, "\n");
    close(to_parent);
}
