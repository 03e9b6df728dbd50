/* How much memory the process takes. */
#ifndef OS_RESIDENT_H
#define OS_RESIDENT_H
#include <stdint.h>

int64_t resident_bytes(void); /* 0 where the system does not tell. It takes microseconds. */

#endif
