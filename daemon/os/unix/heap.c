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
