#include "os/clock.h"

#include "os/windows/timeout.h"

#define TICKS_BEFORE_1970 INT64_C(116444736000000000)

static int64_t ticks_of(FILETIME time)
{
    return (int64_t)time.dwHighDateTime << 32 | time.dwLowDateTime;
}

int64_t system_steady_time(void)
{
    LARGE_INTEGER now, rate;
    QueryPerformanceCounter(&now);
    QueryPerformanceFrequency(&rate);
    return now.QuadPart / rate.QuadPart * SECOND +
           now.QuadPart % rate.QuadPart * SECOND / rate.QuadPart;
}

int64_t system_wall_time(void)
{
    FILETIME now;
    GetSystemTimePreciseAsFileTime(&now);
    return (ticks_of(now) - TICKS_BEFORE_1970) * TICK;
}

int64_t thread_cpu_time(void)
{
    FILETIME start, end, kernel = { 0 }, user = { 0 };
    GetThreadTimes(GetCurrentThread(), &start, &end, &kernel, &user);
    return (ticks_of(kernel) + ticks_of(user)) * TICK;
}

int64_t process_cpu_time(void)
{
    FILETIME start, end, kernel = { 0 }, user = { 0 };
    GetProcessTimes(GetCurrentProcess(), &start, &end, &kernel, &user);
    return (ticks_of(kernel) + ticks_of(user)) * TICK;
}
