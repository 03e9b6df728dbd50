/* What polling costs a game while nothing changes. */
#ifndef BENCH_IDLE_H
#define BENCH_IDLE_H
#include "client/atlasd.h"

struct idle_cost {
    long system_calls, allocations; /* Of the polling thread. */
};

/* Forks, gets a client from `load` in the child, and polls it that many times. */
struct idle_cost idle_measure(struct atlasd_client *(*load)(const char *url), const char *url,
                              int polls);

#endif
