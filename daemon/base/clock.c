#include "base/clock.h"

#include <stdatomic.h>

static _Atomic int64_t set_steady, set_wall;

int64_t clock_steady(void)
{
    int64_t time = set_steady;
    return time ? time : system_steady_time();
}

int64_t clock_wall(void)
{
    int64_t time = set_wall;
    return time ? time : system_wall_time();
}

int64_t clock_until(int64_t deadline)
{
    int64_t now = clock_steady();
    return deadline == NEVER ? NEVER : deadline > now ? deadline - now : 0;
}

void clock_set_steady(int64_t time)
{
    set_steady = time;
}

void clock_set_wall(int64_t time)
{
    set_wall = time;
}
