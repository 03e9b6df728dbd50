/* Has the compiler check the calls of a function that takes a format. */
#ifndef OS_PRINTF_H
#define OS_PRINTF_H
#include <stdio.h>

#ifdef __MINGW_PRINTF_FORMAT /* There, `printf` means Microsoft's old dialect. */
#define PRINTF_LIKE(index) __attribute__((format(__MINGW_PRINTF_FORMAT, index, (index) + 1)))
#else
#define PRINTF_LIKE(index) __attribute__((format(printf, index, (index) + 1)))
#endif

#endif
