/* Timeouts, as the waits of Windows take them. */
#ifndef OS_WINDOWS_TIMEOUT_H
#define OS_WINDOWS_TIMEOUT_H
#include "os/clock.h"
#include "os/windows/windows.h"

enum { TICK = 100 }; /* Nanoseconds, in which Windows tells the time. */

/* Rounded up, or the caller would spin through the last one. */
static inline DWORD milliseconds_of(int64_t timeout)
{
    if (timeout == NEVER)
        return INFINITE;
    return timeout <= 0 ? 0 : (DWORD)MIN((timeout - 1) / MILLISECOND + 1, INFINITE - 1);
}

#endif
