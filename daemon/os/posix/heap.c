/* POSIX has no hints for the allocator. */
#include "os/heap.h"

#include <stdlib.h>

void heap_keep_freed_blocks(void)
{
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
}

void *heap_allocate_pixels(size_t size)
{
    return malloc(size);
}
