/* The allocator. Its hints do nothing where it takes none. */
#ifndef OS_HEAP_H
#define OS_HEAP_H
#include <stddef.h>

void heap_keep_freed_blocks(void); /* For a process in which pixel buffers come and go. */
void heap_grow_in_strides(void);   /* For one that will soon exit. */
void heap_trim(void);              /* Hands free memory back. It takes milliseconds. */
/* Each thread may keep freed memory that heap_trim cannot reach. From now on, about so much. */
void heap_limit_freed_blocks(size_t bytes);

/* As malloc, calloc and free, with which they may be mixed, but with fewer page faults. */
void *heap_allocate_pixels(size_t size);
void *heap_allocate_blank_pixels(size_t size);
void heap_free_pixels(void *block);

/* Only heap_free_aligned frees such a block. The size is a multiple of the alignment. */
void *heap_allocate_aligned(size_t alignment, size_t size);
void heap_free_aligned(void *block);

#endif
