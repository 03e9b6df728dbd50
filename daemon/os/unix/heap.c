#include "os/heap.h"

#include <stdlib.h>

void *heap_allocate_aligned(size_t alignment, size_t size)
{
    return aligned_alloc(alignment, size);
}

void heap_free_aligned(void *block)
{
    free(block);
}

void *heap_allocate_blank_pixels(size_t size)
{
    return calloc(size, 1);
}

void heap_free_pixels(void *block)
{
    free(block);
}
