#include "client/io/clock.h"

#include <time.h>

#include "client/io/win32.h"

static int64_t system_now_us(void)
{
#ifdef _WIN32
    LARGE_INTEGER now, rate;
    QueryPerformanceCounter(&now);
    QueryPerformanceFrequency(&rate);
    return now.QuadPart / rate.QuadPart * 1000000 +
           now.QuadPart % rate.QuadPart * 1000000 / rate.QuadPart;
#else
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * 1000000 + now.tv_nsec / 1000;
#endif
}

static int64_t (*read_clock)(void) = system_now_us;

void atlasd_clock_set(int64_t (*now_us)(void))
{
    read_clock = now_us;
}

int64_t atlasd_now_us(void)
{
    return read_clock();
}

int64_t atlasd_now(void)
{
    return atlasd_now_us() / 1000;
}

int64_t atlasd_deadline(int timeout_ms)
{
    return timeout_ms < 0 ? ATLASD_FOREVER : atlasd_now() + timeout_ms;
}

int atlasd_time_left(int64_t deadline)
{
    if (deadline == ATLASD_FOREVER)
        return ATLASD_FOREVER;
    int64_t left = deadline - atlasd_now();
    return left > 0 ? (int)left : 0;
}
