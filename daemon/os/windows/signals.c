/* The console's events. Windows has nothing like SIGHUP or SIGPIPE. */
#include "os/signals.h"

#include <process.h>
#include <stdatomic.h>
#include <stdint.h>

#include "os/windows/windows.h"

/* Each event comes on a new thread, which must not wake what has been released meanwhile. */
static SRWLOCK lock = SRWLOCK_INIT;
static void (*wake_up)(void *context);
static void *wake_context;
static atomic_bool wants_stop;

static void set_wake(void (*wake)(void *context), void *context)
{
    AcquireSRWLockExclusive(&lock);
    wake_up = wake;
    wake_context = context;
    ReleaseSRWLockExclusive(&lock);
}

static bool ask_to_stop(void)
{
    AcquireSRWLockExclusive(&lock);
    bool is_caught = wake_up;
    if (is_caught) {
        wants_stop = true;
        wake_up(wake_context);
    }
    ReleaseSRWLockExclusive(&lock);
    return is_caught;
}

static BOOL WINAPI on_event(DWORD event)
{
    bool is_caught = ask_to_stop();
    /* After any other, such as the window's closing, the process is ended once this returns. */
    if (is_caught && event != CTRL_C_EVENT && event != CTRL_BREAK_EVENT)
        Sleep(INFINITE);
    return is_caught;
}

void signals_catch(void (*wake)(void *context), void *context)
{
    set_wake(wake, context);
    SetConsoleCtrlHandler(on_event, TRUE);
    SetConsoleCtrlHandler(NULL, FALSE); /* Our parent may have had Ctrl-C ignored. */
}

void signals_release(void)
{
    set_wake(NULL, NULL);
}

bool signals_want_stop(void)
{
    return wants_stop;
}

void signals_send_stop(void)
{
    ask_to_stop();
}

static void await_end_of_input(void *unused)
{
    (void)unused;
    char ignored[64];
    DWORD got = 1;
    while (got && ReadFile(GetStdHandle(STD_INPUT_HANDLE), ignored, sizeof ignored, &got, NULL))
        continue;
    ask_to_stop();
}

bool signals_stop_with_input(void)
{
    return _beginthread(await_end_of_input, 0, NULL) != UINTPTR_MAX;
}

void signals_catch_hangup(void)
{
}

bool signals_take_hangup(void)
{
    return false;
}

void signals_ignore_broken_pipes(void)
{
}
