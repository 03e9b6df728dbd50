#include "os/child.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "os/console.h"
#include "os/lock.h"
#include "os/unix/unix.h"

static int spawn(pid_t *pid, int fd, const char *const *arguments)
{
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, fd, STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, fd, STDOUT_FILENO);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
    int code =
        posix_spawnp(pid, backend_program(), &actions, &attributes, (char **)arguments, environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    return code;
}

/* A pair of sockets, since writing to a pipe whose reader has died would raise SIGPIPE. */
bool child_start(struct child *child, const char *const *arguments)
{
    /* So that no other child inherits an end before it is marked. */
    static struct lock lock = LOCK_INITIALIZER(RANK_LEAF);
    lock_take(&lock);
    int ends[2];
    int code = socketpair(AF_UNIX, SOCK_STREAM, 0, ends) < 0 ? errno : 0;
    if (!code) {
        unix_set_flags(child->fd = ends[0]);
        fcntl(ends[1], F_SETFD, FD_CLOEXEC);
        code = spawn(&child->pid, ends[1], arguments);
        close(ends[1]);
        if (code)
            close(ends[0]);
    }
    lock_drop(&lock);
    errno = code;
    return !code;
}

static int64_t time_left(int64_t start, int64_t timeout)
{
    return timeout == NEVER ? NEVER : timeout - (system_steady_time() - start);
}

static bool transfer(int fd, short direction, char *data, size_t size, int64_t timeout)
{
    for (int64_t start = system_steady_time(); size;) {
        ssize_t done =
            direction == POLLIN ? recv(fd, data, size, 0) : send(fd, data, size, MSG_NOSIGNAL);
        if (done > 0) {
            data += done;
            size -= done;
            continue;
        }
        bool has_gone = done == 0 || (errno != EAGAIN && errno != EINTR);
        int64_t left = time_left(start, timeout);
        if (has_gone || left <= 0) {
            errno = has_gone ? EPIPE : ETIMEDOUT;
            return false;
        }
        backend_poll(&(struct pollfd){ .fd = fd, .events = direction }, 1, left);
    }
    return true;
}

bool child_write(struct child *child, const void *data, size_t size, int64_t timeout)
{
    return transfer(child->fd, POLLOUT, (char *)data, size, timeout);
}

bool child_read(struct child *child, void *data, size_t size, int64_t timeout)
{
    return transfer(child->fd, POLLIN, data, size, timeout);
}

int child_end(struct child *child, int64_t timeout)
{
    close(child->fd);
    int status = 0;
    for (int64_t start = system_steady_time(); waitpid(child->pid, &status, WNOHANG) == 0;) {
        if (time_left(start, timeout) <= 0)
            kill(child->pid, SIGKILL);
        backend_poll(NULL, 0, MILLISECOND);
    }
    return WIFSIGNALED(status) ? -WTERMSIG(status) : WEXITSTATUS(status);
}

struct parent child_meet_parent(void)
{
    close(STDOUT_FILENO);
    console_fill();
    return (struct parent){ .fd = STDIN_FILENO, .gone_fd = STDIN_FILENO };
}
