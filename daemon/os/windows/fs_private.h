#ifndef OS_WINDOWS_FS_PRIVATE_H
#define OS_WINDOWS_FS_PRIVATE_H
#include <stdbool.h>

/* The security descriptor for a new file or folder of that mode, which lasts. It is NULL for one
 * that is shared, and inherits its folder's. Sets errno. */
bool security_for(int mode, void **descriptor);

#endif
