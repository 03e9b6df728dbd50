/* The child is a new run of the same command, with no console. Until background_begin it would only
 * repeat what the parent has said, so its output goes nowhere. From there it goes into two pipes,
 * which the parent passes on. */
#include <stdlib.h>

#include "os/console.h"
#include "os/thread.h"
#include "os/windows/spawn.h"
#include "os/windows/streams.h"

#define HANDLES_VARIABLE "ATLASD_PARENT_HANDLES"

static HANDLE has_started; /* An event of the parent's. */

struct relay {
    HANDLE from, child_end;
    FILE *to;
};

static void run_relay(void *context)
{
    const struct relay *relay = context;
    char bytes[4096];
    for (DWORD size; ReadFile(relay->from, bytes, sizeof bytes, &size, NULL);) {
        fwrite(bytes, 1, size, relay->to);
        fflush(relay->to);
    }
}

static bool start_child(struct relay *output, struct relay *errors, PROCESS_INFORMATION *child)
{
    HANDLE nothing = open_nothing();
    if (nothing == INVALID_HANDLE_VALUE || !(has_started = CreateEventW(NULL, TRUE, FALSE, NULL)) ||
        !CreatePipe(&output->from, &output->child_end, NULL, 0) ||
        !CreatePipe(&errors->from, &errors->child_end, NULL, 0))
        return windows_fail();
    char handles[48];
    snprintf(handles, sizeof handles, "%d %d %d", fd_of(output->child_end),
             fd_of(errors->child_end), fd_of(has_started));
    SetEnvironmentVariableA(HANDLES_VARIABLE, handles);
    struct spawn spawn = {
        .command_line = GetCommandLineW(),
        .flags = DETACHED_PROCESS | CREATE_BREAKAWAY_FROM_JOB,
        .input = nothing,
        .output = nothing,
        .errors = nothing,
        .handed_down = { nothing, output->child_end, errors->child_end, has_started },
        .handed_down_count = 4,
    };
    /* A session over SSH ends all that is in its job. Some jobs let nothing leave. */
    bool ok = spawn_self(spawn, child);
    spawn.flags = DETACHED_PROCESS;
    ok = ok || spawn_self(spawn, child);
    CloseHandle(output->child_end);
    CloseHandle(errors->child_end);
    return ok;
}

/* The process ends soon after, and so leaves its handles open. */
static struct background run_parent(void)
{
    struct relay output = { .to = stdout }, errors = { .to = stderr };
    PROCESS_INFORMATION child = { 0 };
    struct thread thread;
    if (!start_child(&output, &errors, &child))
        return (struct background){ BACKGROUND_FAILED, errno };
    if (!thread_start(&thread, run_relay, &errors)) {
        TerminateProcess(child.hProcess, EXIT_FAILURE);
        return (struct background){ BACKGROUND_FAILED, errno };
    }
    run_relay(&output);
    thread_join(&thread);
    const HANDLE outcomes[] = { has_started, child.hProcess };
    if (WaitForMultipleObjects(ARRAYSIZE(outcomes), outcomes, FALSE, INFINITE) == WAIT_OBJECT_0)
        return (struct background){ BACKGROUND_STARTED, 0 };
    return (struct background){ BACKGROUND_ENDED, spawn_status(child.hProcess) };
}

static HANDLE take_handle(char **text)
{
    return handle_of(strtol(*text, text, 10));
}

struct background background_begin(void)
{
    char handles[48] = "", *rest = handles;
    if (!GetEnvironmentVariableA(HANDLES_VARIABLE, handles, sizeof handles))
        return run_parent();
    SetEnvironmentVariableA(HANDLES_VARIABLE, NULL);
    stream_send(stdout, take_handle(&rest));
    stream_send(stderr, take_handle(&rest));
    has_started = take_handle(&rest);
    return (struct background){ BACKGROUND_CHILD, 0 };
}

void background_finish(void)
{
    SetEvent(has_started);
    CloseHandle(has_started);
    stream_send(stdout, open_nothing());
}
