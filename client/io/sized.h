/* Public structs, whose size is that of the atlasd.h that the caller was compiled with. */
#ifndef CLIENT_IO_SIZED_H
#define CLIENT_IO_SIZED_H
#include <string.h>

#include "client/atlasd.h"

/* Members that only `to` has become zero. So does all of it, if `from` is NULL. */
static inline void atlasd_copy_sized(void *to, size_t to_size, const void *from, size_t from_size)
{
    if (from && to_size == from_size) { /* A constant size makes this a few moves. */
        memcpy(to, from, to_size);
        return;
    }
    memset(to, 0, to_size);
    if (from)
        memcpy(to, from, to_size < from_size ? to_size : from_size);
}

/* Hands the caller, who may have given NULL, the reason for a failure. Always false. */
static inline bool atlasd_fail_sized(struct atlasd_error *error, size_t size,
                                     const struct atlasd_error *why)
{
    if (error)
        atlasd_copy_sized(error, size, why, sizeof *why);
    return false;
}

#endif
