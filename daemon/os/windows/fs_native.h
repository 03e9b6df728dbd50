/* Opening files by the kernel's own call, which alone can start a path in an open folder.
 * For the fs_ and notifier files. A call that fails gives NULL or false, and sets errno. */
#ifndef OS_WINDOWS_FS_NATIVE_H
#define OS_WINDOWS_FS_NATIVE_H
#include "os/windows/windows.h"

#include <winternl.h>

#include "os/fs.h"

/* From ntstatus.h, which clashes with windows.h. */
#define NT_NOT_IMPLEMENTED ((NTSTATUS)0xC0000002)
#define NT_INVALID_INFO_CLASS ((NTSTATUS)0xC0000003)
#define NT_INVALID_PARAMETER ((NTSTATUS)0xC000000D)
#define NT_INVALID_DEVICE_REQUEST ((NTSTATUS)0xC0000010)
#define NT_END_OF_FILE ((NTSTATUS)0xC0000011)
#define NT_ACCESS_DENIED ((NTSTATUS)0xC0000022)
#define NT_SHARING_VIOLATION ((NTSTATUS)0xC0000043)
#define NT_DELETE_PENDING ((NTSTATUS)0xC0000056)
#define NT_FILE_IS_A_DIRECTORY ((NTSTATUS)0xC00000BA)
#define NT_NOT_SUPPORTED ((NTSTATUS)0xC00000BB)
#define NT_CANNOT_DELETE ((NTSTATUS)0xC0000121)

bool native_succeeded(NTSTATUS status);
bool native_is_unsupported(NTSTATUS status); /* By this Windows, or by that file system. */
bool native_query(HANDLE file, FILE_INFORMATION_CLASS class, void *data, size_t size);

/* Wine follows its host's symlinks unasked, and loses track of folders that are renamed. */
bool is_under_wine(void);

/* A path as the kernel takes it. Free `text.Buffer`. */
struct native_name {
    HANDLE folder; /* NULL if it is absolute. */
    UNICODE_STRING text;
};
bool native_name(int folder, const char *path, struct native_name *name);

struct opening {
    ACCESS_MASK access;
    ULONG options;
    bool creates, is_new;
    void *security;    /* For what it creates, or NULL. */
    ULONG unshared;    /* FILE_SHARE_ flags to withhold. */
    bool is_async;     /* For OVERLAPPED. */
    bool takes_links;  /* Without FS_FOLLOW: it opens a symlink itself, rather than fail. */
    enum fs_flags way; /* FS_FOLLOW, FS_NO_SYMLINKS and FS_AT_ONCE count. */

    /* Results. */
    NTSTATUS status;
    bool was_created, is_link;
};
HANDLE native_open(int folder, const char *path, struct opening *opening);
void native_close(HANDLE file); /* Accepts NULL, and leaves errno alone. */

/* Where the open file really is, in the daemon's spelling. The caller frees it. */
char *native_location(HANDLE file);
bool native_is_at(HANDLE file, const char *path);
char *native_join(const char *folder, const char *name); /* The caller frees it. */

/* Sleeps before another try at a busy file, or gives false once it is time to give up. Start with
 * *since at 0. */
bool native_retry(ULONGLONG *since);

/* The handle behind any descriptor of fs.h. In fs_yield.c, which keeps those that differ. */
HANDLE native_handle(int fd);

/* The event is needed only if the handle is for OVERLAPPED. Gives -1 on failure. */
int64_t native_read(HANDLE file, void *data, DWORD size, int64_t offset, HANDLE event);

bool native_info(HANDLE file, struct fs_info *info);
/* Without opening it. Any reparse point is FS_TYPE_OTHER. */
bool native_glance(const char *location, int64_t id, struct fs_info *info);

#endif
