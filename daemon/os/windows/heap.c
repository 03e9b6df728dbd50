#include "os/heap.h"

#include <malloc.h>
#include <stdlib.h>

void heap_keep_freed_blocks(void)
{
}

void heap_grow_in_strides(void)
{
}

void heap_trim(void)
{
    _heapmin();
}

void *heap_allocate_pixels(size_t size)
{
    return malloc(size);
}

void *heap_allocate_aligned(size_t alignment, size_t size)
{
    return _aligned_malloc(size, alignment);
}

void heap_free_aligned(void *block)
{
    _aligned_free(block);
}
