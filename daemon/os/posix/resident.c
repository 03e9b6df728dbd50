#include "os/resident.h"

/* POSIX tells only the peak. */
int64_t resident_bytes(void)
{
    return 0;
}
