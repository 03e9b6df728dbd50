#include "os/thread.h"

#include <process.h>

#include "os/windows/windows.h"

static unsigned WINAPI run_thread(void *argument)
{
    const struct thread *thread = argument;
    thread->run(thread->context);
    return 0;
}

bool thread_start(struct thread *thread, void (*run)(void *context), void *context)
{
    thread->run = run;
    thread->context = context;
    thread->handle = handle_of((int)_beginthreadex(NULL, THREAD_STACK_SIZE, run_thread, thread,
                                                   STACK_SIZE_PARAM_IS_A_RESERVATION, NULL));
    return thread->handle;
}

void thread_join(struct thread *thread)
{
    WaitForSingleObject(thread->handle, INFINITE);
    CloseHandle(thread->handle);
}

void thread_detach(struct thread *thread)
{
    CloseHandle(thread->handle);
}

const void *thread_identity(void)
{
    return ULongToPtr(GetCurrentThreadId());
}

/* One step is enough: a thread of higher priority always runs first. */
void thread_give_way(int niceness)
{
    if (niceness > 0)
        SetThreadPriority(GetCurrentThread(), THREAD_PRIORITY_BELOW_NORMAL);
}

/* The mask is empty for a process that spans groups of processors. */
int cpu_count(void)
{
    DWORD_PTR allowed = 0, all;
    GetProcessAffinityMask(GetCurrentProcess(), &allowed, &all);
    return allowed ? __builtin_popcountll(allowed)
                   : MAX((int)GetActiveProcessorCount(ALL_PROCESSOR_GROUPS), 1);
}
