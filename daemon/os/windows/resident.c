#include "os/resident.h"

#include "os/windows/windows.h"

#include <psapi.h>

int64_t resident_bytes(void)
{
    PROCESS_MEMORY_COUNTERS counters;
    return K32GetProcessMemoryInfo(GetCurrentProcess(), &counters, sizeof counters)
               ? (int64_t)counters.WorkingSetSize
               : 0;
}
