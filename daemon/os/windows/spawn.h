/* Starting another run of this same program. */
#ifndef OS_WINDOWS_SPAWN_H
#define OS_WINDOWS_SPAWN_H
#include "os/windows/windows.h"

enum { LONGEST_PATH = 32768, MAX_HANDED_DOWN = 4 };

struct spawn {
    const wchar_t *command_line;
    DWORD flags;
    HANDLE input, output, errors; /* Any may be NULL. */
    /* It inherits these and nothing else. The three above must be among them. */
    HANDLE handed_down[MAX_HANDED_DOWN];
    size_t handed_down_count;
};

/* The caller closes the two handles in *started. Sets errno. */
bool spawn_self(struct spawn spawn, PROCESS_INFORMATION *started);

/* Of one that has ended: its exit status, or for a crash minus the low bits of the exception. */
int spawn_status(HANDLE process);

#endif
