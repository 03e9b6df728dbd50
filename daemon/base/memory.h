/* Small allocations, which end the process when they fail, and shared ownership.
 * Anything whose size a user's file decides (pixels, file contents) uses malloc and reports. */
#ifndef BASE_MEMORY_H
#define BASE_MEMORY_H
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "os/printf.h"

#define MEBIBYTE (INT64_C(1) << 20)
#define ARRAY_LEN(array) (sizeof(array) / sizeof *(array))

_Noreturn void out_of_memory(void);

void *xcalloc(size_t count, size_t size) __attribute__((returns_nonnull));
char *xstrdup(const char *text) __attribute__((returns_nonnull));
char *xformat(const char *format, ...) PRINTF_LIKE(1) __attribute__((returns_nonnull));

/* Makes room for one more in an array that only this function has allocated. */
void *array_grow(void *items, size_t count, size_t item_size) __attribute__((returns_nonnull));

#define ARRAY_PUSH(items, count, ...)                                                              \
    ((items) = array_grow(items, count, sizeof(__typeof__(*(items)))),                             \
     (items)[(count)++] = (__VA_ARGS__))

/* A zeroed block with one reference. `clear`, if given, frees what the block points to.
 * References may be taken and dropped on any thread; retain and release accept NULL. */
void *shared_new(size_t size, void (*clear)(void *block)) __attribute__((returns_nonnull));
void *shared_copy(const void *data, size_t size) __attribute__((returns_nonnull));
char *shared_text(const char *text) __attribute__((returns_nonnull));
void *retain(const void *block);
void release(const void *block);

/* True if the caller's reference is the only one, so that it may change the block. */
bool shared_is_unique(const void *block);

#endif
