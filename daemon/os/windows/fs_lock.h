#ifndef OS_WINDOWS_FS_LOCK_H
#define OS_WINDOWS_FS_LOCK_H

void folder_lock_drop(int fd); /* If it has one. For fs_close. */

#endif
