/* Making, changing and removing names. */
#include "os/fs.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "os/windows/fs_native.h"
#include "os/windows/fs_private.h"

/* From ntifs.h. With these, Windows 10 frees a name at once, though others have the file open. */
enum { DISPOSITION_EX = 64, DISPOSE = 1, DISPOSE_POSIX = 2, DISPOSE_READ_ONLY = 0x10 };
enum { RENAME_EX = 65, REPLACE = 1, REPLACE_POSIX = 2, REPLACE_READ_ONLY = 0x40 };

static NTSTATUS set(HANDLE file, int class, void *data, size_t size)
{
    IO_STATUS_BLOCK io;
    return NtSetInformationFile(file, &io, data, size, (FILE_INFORMATION_CLASS) class);
}

/* Wine cannot open a symlink itself, and would act on where that leads. */
static HANDLE open_name(int folder, const char *path, struct opening opening)
{
    opening.takes_links = !is_under_wine();
    return native_open(folder, path, &opening);
}

/* Says whether it was read-only, and is no longer. */
static bool make_writable(int folder, const char *path)
{
    HANDLE file = open_name(folder, path, (struct opening){ .access = FILE_WRITE_ATTRIBUTES });
    FILE_BASIC_INFORMATION old, new = { 0 };
    bool is_changed = file && native_query(file, FileBasicInformation, &old, sizeof old) &&
                      (old.FileAttributes & FILE_ATTRIBUTE_READONLY);
    if (is_changed) {
        new.FileAttributes =
            (old.FileAttributes & ~FILE_ATTRIBUTE_READONLY) | FILE_ATTRIBUTE_NORMAL;
        is_changed = set(file, FileBasicInformation, &new, sizeof new) >= 0;
    }
    native_close(file);
    return is_changed;
}

static NTSTATUS give_name(HANDLE file, const struct native_name *name, int class, ULONG flags)
{
    size_t size = sizeof(FILE_RENAME_INFORMATION) + name->text.Length;
    FILE_RENAME_INFORMATION *request = calloc(1, size);
    if (!request)
        return (NTSTATUS)STATUS_NO_MEMORY;
    memcpy(request, &flags, sizeof flags);
    request->RootDirectory = name->folder;
    request->FileNameLength = name->text.Length;
    memcpy((char *)request + offsetof(FILE_RENAME_INFORMATION, FileName), name->text.Buffer,
           name->text.Length);
    NTSTATUS status = set(file, class, request, size);
    free(request);
    return status;
}

/* "Access denied" is also the answer if the file in the way is open, or is a folder. */
static bool is_kept_by_another(int folder, const char *path)
{
    struct opening opening = {
        .access = DELETE, .options = FILE_NON_DIRECTORY_FILE, .takes_links = true, .way = FS_AT_ONCE
    };
    HANDLE file = native_open(folder, path, &opening);
    native_close(file);
    return file || errno == EBUSY || errno == ENOENT;
}

static bool replace(HANDLE file, int folder, const char *to, const struct native_name *name)
{
    ULONGLONG since = 0;
    for (bool is_writable = false;;) {
        NTSTATUS status =
            give_name(file, name, RENAME_EX, REPLACE | REPLACE_POSIX | REPLACE_READ_ONLY);
        if (native_is_unsupported(status))
            status = give_name(file, name, FileRenameInformation, REPLACE);
        if (status == NT_ACCESS_DENIED && !is_writable && (is_writable = make_writable(folder, to)))
            continue;
        if (status != NT_ACCESS_DENIED && status != NT_SHARING_VIOLATION &&
            status != NT_DELETE_PENDING)
            return native_succeeded(status);
        if (status == NT_ACCESS_DENIED && !is_kept_by_another(folder, to))
            return false;
        if (!native_retry(&since))
            return windows_fail_with(ERROR_SHARING_VIOLATION);
    }
}

bool fs_rename(int folder, const char *from, const char *to)
{
    struct native_name name;
    if (!native_name(folder, to, &name))
        return false;
    HANDLE file = open_name(folder, from, (struct opening){ .access = DELETE });
    bool ok = file && replace(file, folder, to, &name);
    native_close(file);
    free(name.text.Buffer);
    return ok;
}

bool fs_hard_link(const char *existing, int folder, const char *path)
{
    struct native_name name;
    if (!native_name(folder, path, &name))
        return false;
    HANDLE file = open_name(FS_CWD, existing, (struct opening){ .access = FILE_WRITE_ATTRIBUTES });
    /* The request has the shape of a rename's. */
    bool ok = file && native_succeeded(give_name(file, &name, FileLinkInformation, 0));
    native_close(file);
    free(name.text.Buffer);
    return ok;
}

static NTSTATUS dispose(HANDLE file)
{
    ULONG flags = DISPOSE | DISPOSE_POSIX | DISPOSE_READ_ONLY;
    NTSTATUS status = set(file, DISPOSITION_EX, &flags, sizeof flags);
    return native_is_unsupported(status)
               ? set(file, FileDispositionInformation, &(BOOLEAN){ TRUE }, sizeof(BOOLEAN))
               : status;
}

static bool remove_name(int folder, const char *path, ULONG options)
{
    HANDLE file = open_name(folder, path, (struct opening){ .access = DELETE, .options = options });
    if (!file)
        return false;
    /* It is read-only, or some program has it mapped. */
    NTSTATUS status;
    ULONGLONG since = 0;
    while ((status = dispose(file)) == NT_CANNOT_DELETE &&
           ((!since && make_writable(folder, path)) || native_retry(&since)))
        continue;
    native_close(file);
    return native_succeeded(status == NT_CANNOT_DELETE ? NT_SHARING_VIOLATION : status);
}

bool fs_remove(int folder, const char *path)
{
    return remove_name(folder, path, FILE_NON_DIRECTORY_FILE);
}

bool fs_remove_folder(int folder, const char *path)
{
    return remove_name(folder, path, FILE_DIRECTORY_FILE);
}

bool fs_make_folder(int folder, const char *path, int mode)
{
    struct opening opening = { .options = FILE_DIRECTORY_FILE, .creates = true, .is_new = true };
    HANDLE made =
        security_for(mode, &opening.security) ? native_open(folder, path, &opening) : NULL;
    native_close(made);
    int code = errno;
    if (!made && code != EEXIST && code != ENOENT) /* As for the top of a drive or a share. */
        errno = fs_exists(folder, path) ? EEXIST : code;
    return made;
}
