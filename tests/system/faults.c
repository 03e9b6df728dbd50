#include "tests/system/faults.h"

#include <errno.h>
#include <sqlite3.h>
#include <stddef.h>
#include <sys/types.h>
#include <unistd.h>

static struct {
    enum fault kind;
    int passing;
    bool is_armed, lasts, has_fired;
} plan;

void faults_arm(enum fault kind, int passing, bool lasts)
{
    plan.kind = kind;
    plan.passing = passing;
    plan.lasts = lasts;
    plan.is_armed = true;
    plan.has_fired = false;
}

bool faults_disarm(void)
{
    plan.is_armed = false;
    return plan.has_fired;
}

static bool fails(enum fault kind, int code)
{
    if (!plan.is_armed || kind != plan.kind || plan.passing-- > 0)
        return false;
    plan.has_fired = true;
    plan.is_armed = plan.lasts;
    errno = code;
    return true;
}

/* The assembler names are the linker's, and keep reserved identifiers out of the C. */
#define WRAP(type, name, parameters, arguments, kind, code, failure)                               \
    type real_##name parameters __asm__("__real_" #name);                                          \
    type failing_##name parameters __asm__("__wrap_" #name);                                       \
    type failing_##name parameters                                                                 \
    {                                                                                              \
        return fails(kind, code) ? (failure) : real_##name arguments;                              \
    }

typedef void *pointer;
WRAP(int, open, (const char *path, int flags, int mode), (path, flags, mode), FAULT_OPEN, EMFILE,
     -1)
WRAP(int, openat, (int at, const char *path, int flags, int mode), (at, path, flags, mode),
     FAULT_OPEN, EMFILE, -1)
WRAP(int, mkdirat, (int at, const char *path, mode_t mode), (at, path, mode), FAULT_OPEN, ENOSPC,
     -1)
WRAP(ssize_t, write, (int fd, const void *data, size_t size), (fd, data, size), FAULT_WRITE, ENOSPC,
     -1)
WRAP(ssize_t, sendfile, (int to, int from, off_t *at, size_t size), (to, from, at, size),
     FAULT_WRITE, EIO, -1)
WRAP(int, rename, (const char *from, const char *to), (from, to), FAULT_RENAME, EROFS, -1)
WRAP(int, renameat, (int at, const char *from, int to_at, const char *to), (at, from, to_at, to),
     FAULT_RENAME, EROFS, -1)
WRAP(pointer, calloc, (size_t count, size_t size), (count, size), FAULT_ALLOCATION, ENOMEM, NULL)
WRAP(pointer, strdup, (const char *text), (text), FAULT_ALLOCATION, ENOMEM, NULL)
WRAP(pointer, realloc, (void *block, size_t size), (block, size), FAULT_ALLOCATION, ENOMEM, NULL)
WRAP(int, vasprintf, (char **text, const char *format, va_list args), (text, format, args),
     FAULT_ALLOCATION, ENOMEM, -1)

static sqlite3_mem_methods sqlite_memory;

static void *allocate_for_sqlite(int size)
{
    return fails(FAULT_SQLITE_ALLOCATION, ENOMEM) ? NULL : sqlite_memory.xMalloc(size);
}

static void *reallocate_for_sqlite(void *block, int size)
{
    return fails(FAULT_SQLITE_ALLOCATION, ENOMEM) ? NULL : sqlite_memory.xRealloc(block, size);
}

static int open_for_sqlite(const char *path, int flags, int mode)
{
    return fails(FAULT_SQLITE_FILE, EMFILE) ? -1 : real_open(path, flags, mode);
}

static ssize_t read_for_sqlite(int fd, void *data, size_t size, off64_t at)
{
    return fails(FAULT_SQLITE_FILE, EIO) ? -1 : pread64(fd, data, size, at);
}

static ssize_t write_for_sqlite(int fd, const void *data, size_t size, off64_t at)
{
    return fails(FAULT_SQLITE_FILE, ENOSPC) ? -1 : pwrite64(fd, data, size, at);
}

static int truncate_for_sqlite(int fd, off64_t size)
{
    return fails(FAULT_SQLITE_FILE, EIO) ? -1 : ftruncate64(fd, size);
}

static int unlink_for_sqlite(const char *path)
{
    return fails(FAULT_SQLITE_FILE, EROFS) ? -1 : unlink(path);
}

void faults_install(void)
{
    sqlite3_config(SQLITE_CONFIG_GETMALLOC, &sqlite_memory);
    sqlite3_mem_methods methods = sqlite_memory;
    methods.xMalloc = allocate_for_sqlite;
    methods.xRealloc = reallocate_for_sqlite;
    sqlite3_config(SQLITE_CONFIG_MALLOC, &methods);

    sqlite3_vfs *files = sqlite3_vfs_find(NULL);
    files->xSetSystemCall(files, "open", (sqlite3_syscall_ptr)open_for_sqlite);
    files->xSetSystemCall(files, "pread64", (sqlite3_syscall_ptr)read_for_sqlite);
    files->xSetSystemCall(files, "pwrite64", (sqlite3_syscall_ptr)write_for_sqlite);
    files->xSetSystemCall(files, "ftruncate", (sqlite3_syscall_ptr)truncate_for_sqlite);
    files->xSetSystemCall(files, "unlink", (sqlite3_syscall_ptr)unlink_for_sqlite);
}
