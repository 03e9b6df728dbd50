#include "os/ranks.h"

#include <assert.h>
#include <stdint.h>
#include <stdio.h>

static_assert(RANK_COUNT <= 64, "each rank has a bit");

static _Thread_local uint64_t held;

void rank_enter(enum lock_rank rank)
{
    assert(rank < RANK_COUNT);
    bool is_in_order = held >> rank == 0;
    if (!is_in_order)
        fprintf(stderr, "a lock of rank %d is taken under one of rank %d\n", (int)rank,
                63 - __builtin_clzll(held));
    assert(is_in_order);
    held |= UINT64_C(1) << rank;
}

void rank_leave(enum lock_rank rank)
{
    assert(rank_is_held(rank));
    held &= ~(UINT64_C(1) << rank);
}

void rank_enter_again(enum lock_rank rank)
{
    rank_leave(rank);
    rank_enter(rank);
}

bool rank_is_held(enum lock_rank rank)
{
    return held >> rank & 1;
}

bool ranks_allow_disk(void)
{
    return held >> FIRST_HTTP_RANK == 0;
}
