#include "tests/wine/piped.h"

#include <fcntl.h>
#include <unistd.h>

#include "tests/support/daemon.h"
#include "tests/support/harness.h"

struct piped piped_start(const char *command)
{
    int in[2], out[2];
    ck_assert(pipe2(in, O_CLOEXEC) == 0 && pipe2(out, O_CLOEXEC) == 0);
    const char *script = text_of("exec %s", command);
    pid_t pid = fork();
    if (pid == 0) {
        dup2(in[0], STDIN_FILENO);
        dup2(out[1], STDOUT_FILENO);
        execl("/bin/sh", "sh", "-c", script, (char *)NULL);
        _exit(127);
    }
    ck_assert_int_gt(pid, 0);
    close(in[0]);
    close(out[1]);
    return (struct piped){ pid, fdopen(in[1], "w"), fdopen(out[0], "r") };
}

int piped_end(struct piped program)
{
    fclose(program.input);
    int status = exit_status_of(program.pid);
    fclose(program.output);
    return status;
}
