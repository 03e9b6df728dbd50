#include "os/heap.h"

#include <malloc.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/param.h>

/* Handing each back to the kernel costs page faults. */
void heap_keep_freed_blocks(void)
{
    mallopt(M_MMAP_THRESHOLD, 32 << 20);
    mallopt(M_TRIM_THRESHOLD, 64 << 20);
    mallopt(M_MXFAST, 0); /* Or each large block would first gather up all the small free ones. */
}

/* Heaps otherwise grow a page and a system call at a time. */
void heap_grow_in_strides(void)
{
    mallopt(M_TOP_PAD, 16 << 20);
}

void heap_limit_freed_blocks(size_t bytes)
{
    mallopt(M_TRIM_THRESHOLD, (int)MIN(bytes, 64 << 20));
    mallopt(M_TOP_PAD, 128 << 10);
}

void heap_trim(void)
{
    malloc_trim(0);
}

/* Faulting a large picture in 4 KiB at a time takes longer than decoding it. */
void *heap_allocate_pixels(size_t size)
{
    enum { HUGE_PAGE = 2 << 20 };
    if (size < (size_t)2 * HUGE_PAGE)
        return malloc(size);
    void *block;
    if (posix_memalign(&block, HUGE_PAGE, size) != 0)
        return NULL;
    madvise(block, size - size % HUGE_PAGE, MADV_HUGEPAGE); /* Only a hint. */
    return block;
}
