#include "tests/bench/idle.h"

#include <err.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/ptrace.h>
#include <sys/wait.h>
#include <unistd.h>

/* Shared between the child that polls and the parent that traces it. */
struct tally {
    volatile bool polling;
    volatile long allocations;
};

static _Thread_local volatile long allocations;

/* These take the place of glibc's for the whole process, shared libraries included. */
void *__libc_malloc(size_t size);
void *__libc_calloc(size_t nmemb, size_t size);
void *__libc_realloc(void *ptr, size_t size);

void *malloc(size_t size)
{
    allocations++;
    return __libc_malloc(size);
}

void *calloc(size_t nmemb, size_t size)
{
    allocations++;
    return __libc_calloc(nmemb, size);
}

void *realloc(void *ptr, size_t size)
{
    allocations++;
    return __libc_realloc(ptr, size);
}

static void poll_traced(struct atlasd_client *client, int polls, struct tally *tally)
{
    if (ptrace(PTRACE_TRACEME, 0, NULL, NULL) < 0)
        err(EXIT_FAILURE, "cannot count system calls with ptrace");
    raise(SIGTRAP);

    long before = allocations;
    tally->polling = true;
    for (int i = 0; i < polls; i++)
        atlasd_poll(client);
    /* One of each on purpose, so that a counter that sees nothing cannot pass for a good result. */
    getppid();
    void *volatile block = malloc(1);
    tally->polling = false;
    tally->allocations = allocations - before;
    free(block);
}

struct idle_cost idle_measure(struct atlasd_client *(*load)(const char *url), const char *url,
                              int polls)
{
    struct tally *tally =
        mmap(NULL, sizeof *tally, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (tally == MAP_FAILED)
        err(EXIT_FAILURE, "cannot share memory");
    pid_t child = fork();
    if (child < 0)
        err(EXIT_FAILURE, "cannot start a client");
    if (child == 0) {
        poll_traced(load(url), polls, tally);
        _exit(EXIT_SUCCESS);
    }

    int status = -1;
    long stops = 0; /* One on the way into each system call, and one on the way out. */
    while (waitpid(child, &status, 0) == child && WIFSTOPPED(status)) {
        stops += tally->polling;
        if (WSTOPSIG(status) == SIGTRAP)
            ptrace(PTRACE_SYSCALL, child, NULL, NULL);
        else
            kill(child, SIGKILL);
    }
    struct idle_cost cost = { stops / 2 - 1, tally->allocations - 1 };
    munmap(tally, sizeof *tally);
    if (status != 0)
        errx(EXIT_FAILURE, "the idle client failed");
    if (cost.system_calls < 0 || cost.allocations < 0)
        errx(EXIT_FAILURE, "the counters missed a system call or an allocation made to test them");
    return cost;
}
