#include "tests/bench/measure.h"

#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <malloc.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/memory.h"

struct process process_start(const char *const *argv)
{
    int input[2], output[2];
    if (pipe2(input, O_CLOEXEC) < 0 || pipe2(output, O_CLOEXEC) < 0)
        err(EXIT_FAILURE, "cannot make a pipe");

    /* Not posix_spawn, whose child would report our own peak memory as its least. A fork's reports
     * our present memory, so that is made small. */
    malloc_trim(0);
    int64_t started = clock_steady();
    pid_t id = fork();
    if (id < 0)
        err(EXIT_FAILURE, "cannot start %s", argv[0]);
    if (id == 0) {
        prctl(PR_SET_PDEATHSIG, SIGTERM);
        signal(SIGINT, SIG_DFL); /* A shell has its background jobs ignore it. */
        dup2(input[0], STDIN_FILENO);
        dup2(output[1], STDOUT_FILENO);
        execvp(argv[0], (char *const *)argv);
        warn("cannot run %s", argv[0]);
        _exit(EXIT_FAILURE);
    }
    close(input[0]);
    close(output[1]);
    return (struct process){ xstrdup(argv[0]), id, fdopen(input[1], "w"), fdopen(output[0], "r"),
                             started };
}

char *process_await(const struct process *process, const char *start)
{
    char *line = NULL;
    size_t capacity = 0;
    do {
        if (getline(&line, &capacity, process->output) < 0)
            errx(EXIT_FAILURE, "%s ended before it said \"%s\"", process->name, start);
    } while (strncmp(line, start, strlen(start)) != 0);
    line[strcspn(line, "\r\n")] = '\0';
    char *rest = xstrdup(line + strlen(start));
    free(line);
    return rest;
}

struct cost process_finish(struct process *process)
{
    int status;
    struct rusage usage;
    fclose(process->input);
    while (getc(process->output) != EOF)
        continue;
    if (wait4(process->id, &status, 0, &usage) < 0)
        err(EXIT_FAILURE, "cannot wait for %s", process->name);
    struct cost cost = { seconds_since(process->started), 1024.0 * (double)usage.ru_maxrss };
    fclose(process->output);
    if (WIFSIGNALED(status))
        errx(EXIT_FAILURE, "%s died: %s", process->name, strsignal(WTERMSIG(status)));
    if (WEXITSTATUS(status))
        errx(EXIT_FAILURE, "%s exited with status %d", process->name, WEXITSTATUS(status));
    free(process->name);
    return cost;
}

void process_kill(struct process *process)
{
    kill(process->id, SIGKILL);
    waitpid(process->id, NULL, 0);
    fclose(process->input);
    fclose(process->output);
    free(process->name);
}

double seconds_since(int64_t steady)
{
    return (double)(clock_steady() - steady) / SECOND;
}

static int compare_samples(const void *a, const void *b)
{
    double left = *(const double *)a, right = *(const double *)b;
    return (left > right) - (left < right);
}

double percentile(double *samples, int count, int percent)
{
    qsort(samples, count, sizeof *samples, compare_samples);
    return samples[(count * percent + 99) / 100 - 1];
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *walk)
{
    (void)status, (void)type, (void)walk;
    return remove(path);
}

void remove_tree(const char *path)
{
    if (nftw(path, remove_entry, 16, FTW_DEPTH | FTW_PHYS) != 0 && errno != ENOENT)
        warn("cannot remove %s", path);
}
