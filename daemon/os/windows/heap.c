/* Windows hands a large block back to the system when it is freed, and the next one is faulted in
 * a page at a time. So some are kept here. */
#include "os/heap.h"

#include <malloc.h>
#include <stdlib.h>
#include <string.h>

#include "os/windows/windows.h"

enum { LEAST_KEPT = 64 << 10, MOST_BYTES = 64 << 20, MOST_BLOCKS = 64 };

static struct {
    SRWLOCK lock;
    bool is_wanted;
    struct spare {
        void *block;
        size_t size;
    } all[MOST_BLOCKS]; /* The oldest first. */
    size_t count, bytes;
} spares = { .lock = SRWLOCK_INIT };

static void *take(size_t index)
{
    struct spare spare = spares.all[index];
    memmove(&spares.all[index], &spares.all[index + 1], (--spares.count - index) * sizeof spare);
    spares.bytes -= spare.size;
    return spare.block;
}

/* The smallest that is large enough, unless it would waste over a third. */
static void *reuse(size_t size)
{
    if (size < LEAST_KEPT)
        return NULL;
    AcquireSRWLockExclusive(&spares.lock);
    size_t best = spares.count, best_size = size + size / 2;
    for (size_t i = 0; i < spares.count; i++)
        if (spares.all[i].size >= size && spares.all[i].size <= best_size)
            best_size = spares.all[best = i].size;
    void *block = best < spares.count ? take(best) : NULL;
    ReleaseSRWLockExclusive(&spares.lock);
    return block;
}

void heap_keep_freed_blocks(void)
{
    spares.is_wanted = true;
}

void heap_grow_in_strides(void)
{
}

void heap_limit_freed_blocks(size_t bytes)
{
    (void)bytes;
}

void heap_trim(void)
{
    AcquireSRWLockExclusive(&spares.lock);
    while (spares.count)
        free(take(0));
    ReleaseSRWLockExclusive(&spares.lock);
    _heapmin();
}

void *heap_allocate_pixels(size_t size)
{
    void *block = reuse(size);
    return block ? block : malloc(size);
}

void *heap_allocate_blank_pixels(size_t size)
{
    void *block = reuse(size);
    return block ? memset(block, 0, size) : calloc(size, 1);
}

void heap_free_pixels(void *block)
{
    size_t size = block && spares.is_wanted ? _msize(block) : 0;
    if (size < LEAST_KEPT || size > MOST_BYTES / 2) {
        free(block);
        return;
    }
    AcquireSRWLockExclusive(&spares.lock);
    while (spares.count == MOST_BLOCKS || spares.bytes + size > MOST_BYTES)
        free(take(0));
    spares.all[spares.count++] = (struct spare){ block, size };
    spares.bytes += size;
    ReleaseSRWLockExclusive(&spares.lock);
}

void *heap_allocate_aligned(size_t alignment, size_t size)
{
    return _aligned_malloc(size, alignment);
}

void heap_free_aligned(void *block)
{
    _aligned_free(block);
}
