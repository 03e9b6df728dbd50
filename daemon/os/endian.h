/* Each turns the machine's byte order into the one named, or back. */
#ifndef OS_ENDIAN_H
#define OS_ENDIAN_H
#include <stdint.h>

#define IS_LITTLE_ENDIAN (__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__)

static inline uint32_t little_endian_32(uint32_t number)
{
    return IS_LITTLE_ENDIAN ? number : __builtin_bswap32(number);
}

static inline uint64_t little_endian_64(uint64_t number)
{
    return IS_LITTLE_ENDIAN ? number : __builtin_bswap64(number);
}

static inline uint32_t big_endian_32(uint32_t number)
{
    return IS_LITTLE_ENDIAN ? __builtin_bswap32(number) : number;
}

#endif
