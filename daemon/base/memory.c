#include "base/memory.h"

#include <stdalign.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/log.h"

struct shared_header {
    alignas(max_align_t) atomic_size_t references;
    void (*clear)(void *block);
};

void out_of_memory(void)
{
    log_error("out of memory");
    abort();
}

static void *checked(void *block)
{
    if (!block)
        out_of_memory();
    return block;
}

void *xcalloc(size_t count, size_t size)
{
    return checked(calloc(count ? count : 1, size));
}

char *xstrdup(const char *text)
{
    return checked(strdup(text));
}

char *xformat(const char *format, ...)
{
    char *text;
    va_list args;
    va_start(args, format);
    int length = vasprintf(&text, format, args);
    va_end(args);
    return checked(length < 0 ? NULL : text);
}

void *array_grow(void *items, size_t count, size_t item_size)
{
    /* The capacity is the next power of two, so it needs no field of its own. */
    if (count & (count - 1))
        return items;
    return checked(count > SIZE_MAX / 2 / item_size
                       ? NULL
                       : realloc(items, (count ? 2 * count : 1) * item_size));
}

static struct shared_header *header_of(const void *block)
{
    return (struct shared_header *)block - 1;
}

void *shared_new(size_t size, void (*clear)(void *block))
{
    struct shared_header *header = xcalloc(1, sizeof *header + size);
    atomic_init(&header->references, 1);
    header->clear = clear;
    return header + 1;
}

void *shared_copy(const void *data, size_t size)
{
    return memcpy(shared_new(size, NULL), data, size);
}

char *shared_text(const char *text)
{
    return shared_copy(text, strlen(text) + 1);
}

void *retain(const void *block)
{
    if (block)
        atomic_fetch_add_explicit(&header_of(block)->references, 1, memory_order_relaxed);
    return (void *)block;
}

void release(const void *block)
{
    if (!block)
        return;
    struct shared_header *header = header_of(block);
    if (atomic_fetch_sub_explicit(&header->references, 1, memory_order_acq_rel) > 1)
        return;
    if (header->clear)
        header->clear((void *)block);
    free(header);
}

bool shared_is_unique(const void *block)
{
    return atomic_load_explicit(&header_of(block)->references, memory_order_acquire) == 1;
}
