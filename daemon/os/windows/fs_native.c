#include "os/windows/fs_native.h"

#include <assert.h>
#include <errno.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <wchar.h>

#include "os/path.h"
#include "os/ranks.h"

enum { PATIENCE_MS = 2000, SPENT_PATIENCE_MS = 50, LONGEST_PAUSE_MS = 50 };

/* ReadFile at an offset would also look for a completion port, which costs a call. */
NTSTATUS NTAPI NtReadFile(HANDLE file, HANDLE event, PIO_APC_ROUTINE routine, void *context,
                          IO_STATUS_BLOCK *io, void *data, ULONG size, LARGE_INTEGER *offset,
                          ULONG *key);

bool native_succeeded(NTSTATUS status)
{
    if (status == NT_DELETE_PENDING || status == NT_FILE_IS_A_DIRECTORY)
        errno = status == NT_DELETE_PENDING ? ENOENT : EISDIR; /* Not "access denied". */
    else if (status < 0)
        windows_fail_with(RtlNtStatusToDosError(status));
    return status >= 0;
}

bool native_is_unsupported(NTSTATUS status)
{
    return status == NT_NOT_IMPLEMENTED || status == NT_INVALID_INFO_CLASS ||
           status == NT_INVALID_PARAMETER || status == NT_INVALID_DEVICE_REQUEST ||
           status == NT_NOT_SUPPORTED;
}

bool native_query(HANDLE file, FILE_INFORMATION_CLASS class, void *data, size_t size)
{
    IO_STATUS_BLOCK io;
    return native_succeeded(NtQueryInformationFile(file, &io, data, size, class));
}

bool is_under_wine(void)
{
    static atomic_int answer = -1;
    if (answer < 0)
        answer = GetProcAddress(GetModuleHandleW(L"ntdll.dll"), "wine_get_version") != NULL;
    return answer;
}

void native_close(HANDLE file)
{
    if (file)
        CloseHandle(file);
}

bool native_retry(ULONGLONG *since)
{
    /* A game that holds a thousand files must not cost a thousand waits. */
    static _Atomic ULONGLONG spent_until;
    ULONGLONG now = GetTickCount64();
    if (!*since)
        *since = now;
    ULONGLONG waited = now - *since;
    if (waited >= (now < spent_until ? SPENT_PATIENCE_MS : PATIENCE_MS)) {
        if (waited >= PATIENCE_MS)
            spent_until = now + PATIENCE_MS;
        return false;
    }
    Sleep(1 + (waited < LONGEST_PAUSE_MS ? waited : LONGEST_PAUSE_MS) / 2);
    return true;
}

bool native_name(int folder, const char *path, struct native_name *name)
{
    assert(ranks_allow_disk());
    size_t top = path_top_length(PATH_STYLE_WINDOWS, path);
    *name = (struct native_name){ 0 };
    /* A colon would name a stream within a file. Another system may have put either in a name. */
    if (!*path || strchr(path + top, ':') ||
        (folder != FS_CWD && (top == 2 || strchr(path, '\\')))) {
        errno = *path ? EINVAL : ENOENT;
        return false;
    }
    bool is_absolute = folder == FS_CWD || top;
    if (!is_absolute && !(name->folder = native_handle(folder)))
        return false;
    wchar_t *text = is_absolute ? wide_path(path) : wide_text(strcmp(path, ".") ? path : "");
    if (!text)
        return false;
    for (wchar_t *at = text; (at = wcschr(at, L'/'));)
        *at = L'\\';
    if (is_absolute)
        text[1] = L'?';
    size_t size = wcslen(text) * sizeof *text;
    if (size >= UNICODE_STRING_MAX_BYTES) {
        free(text);
        errno = ENAMETOOLONG;
        return false;
    }
    name->text = (UNICODE_STRING){ size, size, text };
    return true;
}

char *native_location(HANDLE file)
{
    for (DWORD room = 512;;) {
        wchar_t *text = malloc(room * sizeof *text);
        DWORD length = text ? GetFinalPathNameByHandleW(file, text, room, 0) : 0;
        char *location = length && length < room ? narrow_path(text) : NULL;
        if (text && !length)
            windows_fail();
        free(text);
        if (length < room)
            return location;
        room = length + 1;
    }
}

char *native_join(const char *folder, const char *name)
{
    char *path = malloc(strlen(folder) + strlen(name) + 2);
    if (!path)
        abort();
    sprintf(path, "%s%s%s", folder, folder[strlen(folder) - 1] == '/' ? "" : "/", name);
    return path;
}

/* But for case. */
static bool names_match(const char *a, const char *b)
{
    if (strcmp(a, b) == 0)
        return true;
    wchar_t *wide_a = wide_text(a), *wide_b = wide_text(b);
    bool match =
        wide_a && wide_b && CompareStringOrdinal(wide_a, -1, wide_b, -1, TRUE) == CSTR_EQUAL;
    free(wide_a);
    free(wide_b);
    return match;
}

static HANDLE open_plainly(int folder, const char *path, struct opening *opening, ULONG options)
{
    struct native_name name;
    if (!native_name(folder, path, &name))
        return NULL;
    OBJECT_ATTRIBUTES attributes;
    InitializeObjectAttributes(&attributes, &name.text, OBJ_CASE_INSENSITIVE, name.folder,
                               opening->security);
    ULONG shared = (FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE) & ~opening->unshared;
    ULONG disposition = opening->is_new ? FILE_CREATE : opening->creates ? FILE_OPEN_IF : FILE_OPEN;
    options |= opening->options | (opening->is_async ? 0 : FILE_SYNCHRONOUS_IO_NONALERT);
    HANDLE file;
    IO_STATUS_BLOCK io = { 0 };
    bool is_busy;
    ULONGLONG since = 0;
    do {
        opening->status =
            NtCreateFile(&file, opening->access | FILE_READ_ATTRIBUTES | SYNCHRONIZE, &attributes,
                         &io, NULL, FILE_ATTRIBUTE_NORMAL, shared, disposition, options, NULL, 0);
        /* A file that was deleted keeps its name until it is closed. */
        is_busy = opening->status == NT_SHARING_VIOLATION ||
                  (opening->status == NT_DELETE_PENDING && opening->creates);
    } while (is_busy && !(opening->way & FS_AT_ONCE) && native_retry(&since));
    free(name.text.Buffer);

    if (native_succeeded(opening->status)) {
        opening->was_created = opening->creates && io.Information == FILE_CREATED;
        return file;
    }
    if (is_busy)
        errno = EBUSY;
    return NULL;
}

bool native_is_at(HANDLE file, const char *path)
{
    char *location = native_location(file);
    bool is_there = location && names_match(location, path);
    free(location);
    return is_there;
}

/* Wine gives no sign of a symlink but that the file is not where it was looked for. */
static bool was_led_elsewhere(HANDLE file, int folder, const char *path)
{
    const char *slash = strrchr(path, '/'), *name = slash ? slash + 1 : path;
    size_t top = path_top_length(PATH_STYLE_WINDOWS, path);
    bool is_spelled_out = strspn(name, ".") < strlen(name) && path[top];
    char *location = is_spelled_out ? native_location(file) : NULL;
    if (!location || names_match(location, path)) {
        free(location);
        return false;
    }
    char *way = strdup(slash ? path : ".");
    if (way && slash)
        way[slash - path + ((size_t)(slash - path) < top)] = 0;
    bool is_open = !slash && folder != FS_CWD;
    HANDLE parent = is_open ? native_handle(folder)
                    : way   ? open_plainly(folder, way, &(struct opening){ 0 }, 0)
                            : NULL;
    char *last = strrchr(location, '/');
    bool is_there = parent && last && names_match(last + 1, name);
    if (is_there) {
        last[(size_t)(last - location) < path_top_length(PATH_STYLE_WINDOWS, location)] = 0;
        is_there = native_is_at(parent, location);
    }
    if (!is_open)
        native_close(parent);
    free(way);
    free(location);
    return !is_there;
}

static DWORD reparse_tag(HANDLE file)
{
    FILE_ATTRIBUTE_TAG_INFO info;
    return GetFileInformationByHandleEx(file, FileAttributeTagInfo, &info, sizeof info) &&
                   (info.FileAttributes & FILE_ATTRIBUTE_REPARSE_POINT)
               ? info.ReparseTag
               : 0;
}

static HANDLE open_last_part(int folder, const char *path, struct opening *opening)
{
    HANDLE file = open_plainly(folder, path, opening, FILE_OPEN_REPARSE_POINT);
    if (!file || opening->was_created)
        return file;
    DWORD tag = is_under_wine() ? 0 : reparse_tag(file);
    opening->is_link =
        is_under_wine() ? was_led_elsewhere(file, folder, path) : IsReparseTagNameSurrogate(tag);
    if (opening->takes_links || (!tag && !opening->is_link))
        return file;

    /* Any other tag belongs to a driver that supplies the contents, as OneDrive's does, and that
     * stands aside for a handle of this kind. */
    HANDLE served = opening->is_link ? NULL : open_plainly(folder, path, opening, 0);
    struct fs_info first, second;
    bool is_same = served && native_info(file, &first) && native_info(served, &second) &&
                   fs_is_same(&first, &second);
    native_close(file);
    if (is_same)
        return served;
    if (served || opening->is_link)
        errno = ELOOP;
    native_close(served);
    return NULL;
}

static HANDLE open_step_by_step(int folder, const char *path, struct opening *opening)
{
    char *way = strdup(path);
    HANDLE above = NULL, file = NULL;
    size_t top = path_top_length(PATH_STYLE_WINDOWS, path);
    for (char *name = way, *slash; name; name = slash + 1) {
        if ((slash = strchr(name == way && path[top] ? name + top + (top > 0) : name, '/')) &&
            path[top])
            *slash = 0;
        else
            slash = NULL;
        struct opening step = { .options = FILE_DIRECTORY_FILE };
        file = open_last_part(above ? fd_of(above) : folder, name, slash ? &step : opening);
        native_close(above);
        if (!file || !slash)
            break;
        above = file;
    }
    free(way);
    return file;
}

HANDLE native_open(int folder, const char *path, struct opening *opening)
{
    if (opening->way & FS_FOLLOW)
        return open_plainly(folder, path, opening, 0);
    if (!(opening->way & FS_NO_SYMLINKS))
        return open_last_part(folder, path, opening);

    /* It is the open file that is asked where it is, so no swap can come between. The walk is for a
     * path that is spelled otherwise, and for a drive that cannot say. */
    HANDLE file = open_plainly(folder, path, opening, 0);
    if (!file || native_is_at(file, path))
        return file;
    native_close(file);
    return open_step_by_step(folder, path, opening);
}

int64_t native_read(HANDLE file, void *data, DWORD size, int64_t offset, HANDLE event)
{
    IO_STATUS_BLOCK io;
    NTSTATUS status = NtReadFile(file, event, NULL, NULL, &io, data, size,
                                 &(LARGE_INTEGER){ .QuadPart = offset }, NULL);
    if (status == STATUS_PENDING) {
        WaitForSingleObject(event, INFINITE);
        status = io.Status;
    }
    return status == NT_END_OF_FILE ? 0 : native_succeeded(status) ? (int64_t)io.Information : -1;
}
