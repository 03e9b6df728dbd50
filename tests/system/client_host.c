#include "tests/system/client_host.h"

#include <signal.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "tests/support/daemon.h"
#include "tests/support/harness.h"

pid_t host_start(const char **url)
{
    int port;
    int listener = listen_on_loopback(0, &port);
    must_run("busybox httpd --help");
    pid_t pid = fork();
    if (pid == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        for (int fd; (fd = accept(listener, NULL, NULL)) >= 0; close(fd)) {
            if (fork() != 0)
                continue;
            close(listener);
            dup2(fd, STDIN_FILENO);
            dup2(fd, STDOUT_FILENO);
            execlp("busybox", "busybox", "httpd", "-i", "-h", ".", NULL);
            break;
        }
        _exit(1);
    }
    close(listener);
    *url = text_of("http://127.0.0.1:%d/assets/index.json", port);
    return pid;
}

void host_stop(pid_t pid)
{
    kill(pid, SIGKILL);
    waitpid(pid, NULL, 0);
}
