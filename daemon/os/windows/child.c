/* A named pipe goes both ways. A pipe cannot be waited for, so between transfers a read of no bytes
 * is under way, and the child's `fd` is the event of that. */
#include "os/child.h"

#include <assert.h>
#include <inttypes.h>
#include <io.h>
#include <stdio.h>
#include <stdlib.h>

#include "os/process.h"
#include "os/windows/spawn.h"
#include "os/windows/timeout.h"

enum { PIPE_BUFFER = 256 << 10, KILLED = 9 /* As SIGKILL. */ };

struct child_link {
    HANDLE pipe, process;
    HANDLE job; /* Closing it kills the child, so that none outlives us. */
    OVERLAPPED operation;
};

/* Gives how many bytes the operation moved. */
static DWORD end_operation(struct child_link *link)
{
    DWORD done = 0;
    CancelIoEx(link->pipe, &link->operation);
    GetOverlappedResult(link->pipe, &link->operation, &done, TRUE);
    return done;
}

/* False, with the event set, if the child has gone. */
static bool start_operation(struct child_link *link, bool reads, void *data, DWORD size)
{
    link->operation = (OVERLAPPED){ .hEvent = link->operation.hEvent };
    if ((reads ? ReadFile(link->pipe, data, size, NULL, &link->operation)
               : WriteFile(link->pipe, data, size, NULL, &link->operation)) ||
        GetLastError() == ERROR_IO_PENDING)
        return true;
    link->operation.Internal = 0; /* Or it would be taken to be still under way. */
    SetEvent(link->operation.hEvent);
    return false;
}

static void listen_for_bytes(struct child_link *link)
{
    static char nothing;
    start_operation(link, true, &nothing, 0);
}

/* Gives the child's end, or INVALID_HANDLE_VALUE. The pipe takes one client, and that is us. */
static HANDLE open_pipe(struct child_link *link)
{
    uint64_t unique = 0;
    random_fill(&unique, sizeof unique);
    char name[64];
    snprintf(name, sizeof name, "\\\\.\\pipe\\atlasd-%" PRIx64, unique);
    link->pipe = CreateNamedPipeA(
        name, PIPE_ACCESS_DUPLEX | FILE_FLAG_OVERLAPPED | FILE_FLAG_FIRST_PIPE_INSTANCE,
        PIPE_REJECT_REMOTE_CLIENTS, 1, PIPE_BUFFER, PIPE_BUFFER, 0, NULL);
    if (link->pipe == INVALID_HANDLE_VALUE)
        return INVALID_HANDLE_VALUE;
    return CreateFileA(name, GENERIC_READ | GENERIC_WRITE, 0, NULL, OPEN_EXISTING, 0, NULL);
}

/* The caller frees it. */
static wchar_t *command_line_of(const char *const *arguments)
{
    char line[1024] = "";
    for (size_t used = 0; *arguments; arguments++) {
        assert(**arguments && !strpbrk(*arguments, " \t\""));
        used += snprintf(line + used, sizeof line - used, "%s ", *arguments);
        assert(used < sizeof line);
    }
    return wide_text(line);
}

static bool open_job(struct child_link *link)
{
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits = {
        .BasicLimitInformation.LimitFlags =
            JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE | JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION
    };
    return (link->job = CreateJobObjectW(NULL, NULL)) &&
           SetInformationJobObject(link->job, JobObjectExtendedLimitInformation, &limits,
                                   sizeof limits);
}

/* Until it is in the job it has been given no work, and so ends when the pipe does. */
static bool start(struct child *child, HANDLE end, const char *const *arguments)
{
    HANDLE errors = NULL;
    DuplicateHandle(GetCurrentProcess(), GetStdHandle(STD_ERROR_HANDLE), GetCurrentProcess(),
                    &errors, 0, FALSE, DUPLICATE_SAME_ACCESS);
    wchar_t *command_line = command_line_of(arguments);
    PROCESS_INFORMATION started;
    bool ok = command_line && spawn_self((struct spawn){ .command_line = command_line,
                                                         .flags = DETACHED_PROCESS,
                                                         .input = end,
                                                         .output = end,
                                                         .errors = errors,
                                                         .handed_down = { end, errors },
                                                         .handed_down_count = errors ? 2 : 1 },
                                         &started);
    free(command_line);
    if (errors)
        CloseHandle(errors);
    if (!ok)
        return false;
    CloseHandle(started.hThread);
    child->pid = (int)started.dwProcessId;
    child->link->process = started.hProcess;
    return AssignProcessToJobObject(child->link->job, started.hProcess) || windows_fail();
}

static void link_free(struct child_link *link)
{
    const HANDLE handles[] = { link->pipe, link->process, link->job, link->operation.hEvent };
    for (size_t i = 0; i < ARRAYSIZE(handles); i++)
        if (fd_of(handles[i]) >= 0)
            CloseHandle(handles[i]);
    free(link);
}

bool child_start(struct child *child, const char *const *arguments)
{
    struct child_link *link = child->link = calloc(1, sizeof *link);
    if (!link)
        return false;
    link->operation.hEvent = CreateEventW(NULL, TRUE, FALSE, NULL);
    child->fd = fd_of(link->operation.hEvent);
    HANDLE end = child->fd >= 0 && open_job(link) ? open_pipe(link) : INVALID_HANDLE_VALUE;
    bool ok = end == INVALID_HANDLE_VALUE ? windows_fail() : start(child, end, arguments);
    if (end != INVALID_HANDLE_VALUE)
        CloseHandle(end);
    if (ok)
        listen_for_bytes(link);
    else
        link_free(link);
    return ok;
}

static bool transfer(struct child_link *link, bool reads, char *data, size_t size, int64_t timeout)
{
    end_operation(link);
    int code = 0;
    for (int64_t start = system_steady_time(); size && !code;) {
        if (!start_operation(link, reads, data, (DWORD)MIN(size, PIPE_BUFFER))) {
            code = EPIPE;
            break;
        }
        int64_t left = timeout == NEVER ? NEVER : timeout - (system_steady_time() - start);
        bool is_late =
            WaitForSingleObject(link->operation.hEvent, milliseconds_of(left)) == WAIT_TIMEOUT;
        DWORD done = end_operation(link);
        data += done;
        size -= done;
        if (size && is_late && left <= 0)
            code = ETIMEDOUT;
    }
    listen_for_bytes(link);
    errno = code;
    return !code;
}

bool child_write(struct child *child, const void *data, size_t size, int64_t timeout)
{
    return transfer(child->link, false, (char *)data, size, timeout);
}

bool child_read(struct child *child, void *data, size_t size, int64_t timeout)
{
    return transfer(child->link, true, data, size, timeout);
}

int child_end(struct child *child, int64_t timeout)
{
    struct child_link *link = child->link;
    end_operation(link);
    CloseHandle(link->pipe);
    link->pipe = NULL;
    bool is_killed = WaitForSingleObject(link->process, milliseconds_of(timeout)) == WAIT_TIMEOUT &&
                     TerminateProcess(link->process, EXIT_FAILURE);
    WaitForSingleObject(link->process, INFINITE);
    int status = is_killed ? -KILLED : spawn_status(link->process);
    link_free(link);
    return status;
}

struct parent child_meet_parent(void)
{
    HANDLE pipe = NULL;
    DuplicateHandle(GetCurrentProcess(), GetStdHandle(STD_INPUT_HANDLE), GetCurrentProcess(), &pipe,
                    0, FALSE, DUPLICATE_SAME_ACCESS);
    freopen("NUL", "w", stdout);
    return (struct parent){ .fd = fd_of(pipe), .gone_fd = -1 };
}
