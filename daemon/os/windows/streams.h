/* Pointing the standard streams elsewhere. */
#ifndef OS_WINDOWS_STREAMS_H
#define OS_WINDOWS_STREAMS_H
#include <stdio.h>

#include "os/windows/windows.h"

/* Takes over the handle, which may be INVALID_HANDLE_VALUE for a failure to pass on. Sets errno. */
bool stream_send(FILE *stream, HANDLE handle);

HANDLE open_nothing(void); /* The null device. */

#endif
