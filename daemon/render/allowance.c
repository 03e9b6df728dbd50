#include "render/allowance.h"

#include <assert.h>
#include <stdatomic.h>
#include <sys/param.h>
#include <utlist.h>

#include "base/memory.h"
#include "os/heap.h"
#include "os/resident.h"

struct reservation {
    const struct pool *pool;
    int64_t bytes;
    int depth;
    struct reservation *prev, *next;
};

static _Thread_local struct reservation own;

void allowance_init(struct allowance *allowance, const struct workers *workers)
{
    *allowance = (struct allowance){ .workers = workers };
    lock_init(&allowance->lock, RANK_LEAF);
    condition_init(&allowance->has_room);
}

void allowance_clear(struct allowance *allowance)
{
    condition_destroy(&allowance->has_room);
    lock_destroy(&allowance->lock);
}

/* For what the allocator holds free, and what grows between two looks. */
static int64_t slack(const struct allowance *allowance)
{
    return allowance->total / 8;
}

/* However large the overhead, work must go on. */
static int64_t room(const struct allowance *allowance)
{
    return MAX(allowance->total - slack(allowance) - allowance->overhead, allowance->total / 8);
}

int64_t allowance_for_pixels(const struct allowance *allowance)
{
    return MAX(room(allowance) - allowance->reserved, allowance->total / 16);
}

/* Pools do not wait for each other, nor does a save of usual size wait at all, since slow work must
 * hold up no save. */
static bool must_wait(const struct allowance *allowance)
{
    const struct workers *workers = allowance->workers;
    bool is_save = own.pool == workers->urgent && own.pool != workers->bulk;
    if (own.bytes <= allowance->total / (is_save ? 8 : 128) ||
        allowance->reserved + own.bytes <= room(allowance))
        return false;
    for (const struct reservation *other = allowance->reservations; other; other = other->next)
        if (other->pool == own.pool)
            return true;
    return false;
}

void allowance_reserve(struct allowance *allowance, int64_t bytes)
{
    if (own.depth++)
        return;
    own.pool = pool_of_this_thread();
    own.bytes = bytes;
    lock_take(&allowance->lock);
    while (must_wait(allowance))
        condition_wait(&allowance->has_room, &allowance->lock, NEVER);
    allowance->reserved += bytes;
    DL_APPEND(allowance->reservations, &own);
    lock_drop(&allowance->lock);
}

void allowance_release(struct allowance *allowance)
{
    assert(own.depth > 0);
    if (--own.depth)
        return;
    lock_take(&allowance->lock);
    allowance->reserved -= own.bytes;
    DL_DELETE(allowance->reservations, &own);
    lock_drop(&allowance->lock);
    condition_broadcast(&allowance->has_room);
}

bool allowance_is_passed(struct allowance *allowance, int64_t bytes)
{
    int64_t growth = MAX(slack(allowance), 8 * MEBIBYTE);
    if (atomic_fetch_add(&allowance->unseen, bytes) + bytes < growth / 4)
        return false;
    allowance->unseen = 0;
    int64_t size = resident_bytes();
    allowance->least_size = MIN(allowance->least_size, size);
    return size && size + bytes > MAX(allowance->total, allowance->least_size + growth);
}

void allowance_measure(struct allowance *allowance, const _Atomic int64_t *pixel_bytes)
{
    heap_limit_freed_blocks((size_t)(slack(allowance) / allowance->workers->jobs));
    heap_trim();
    int64_t size = resident_bytes();
    allowance->least_size = size;
    allowance->overhead = MAX(size - *pixel_bytes, 0);
}
