/* On Windows any open file makes some kinds of save fail, however it is shared. With an oplock on
 * it, the system holds the other program back instead, and tells us, until we have closed it. So
 * every use looks for that word, and no handle is kept over a pause. */
#include "os/windows/fs_yield.h"

#include <assert.h>
#include <errno.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <winioctl.h>

#include "os/ranks.h"

enum { MAX_FILES = 16384, FIRST_FD = 7 }; /* Handles are multiples of 4, and these are not. */
enum { YIELD_MS = 50, MOST_YIELDS = 20 };

struct yielding {
    char *path;
    enum fs_flags flags;
    HANDLE file; /* NULL once it has been let go. */
    int64_t id, position;
    int yields;
    bool is_lost;

    /* With an oplock: */
    OVERLAPPED oplock;
    HANDLE has_read; /* An event. */
    REQUEST_OPLOCK_OUTPUT_BUFFER word;
    enum fs_writers writers;
};

static struct yielding *_Atomic files[MAX_FILES];
static atomic_uint drives_without_oplocks;

bool yield_owns(int fd)
{
    return fd >= FIRST_FD && fd % 4 == FIRST_FD % 4;
}

static struct yielding *_Atomic *slot_of(int fd)
{
    assert(yield_owns(fd) && (fd - FIRST_FD) / 4 < MAX_FILES);
    return &files[(fd - FIRST_FD) / 4];
}

static void close_file(struct yielding *held)
{
    native_close(held->file);
    if (held->oplock.hEvent) /* Closing ends the request, which writes to `held`. */
        WaitForSingleObject(held->oplock.hEvent, INFINITE);
    native_close(held->oplock.hEvent);
    native_close(held->has_read);
    held->file = held->oplock.hEvent = held->has_read = NULL;
}

static NTSTATUS request_oplock(struct yielding *held)
{
    REQUEST_OPLOCK_INPUT_BUFFER request = { REQUEST_OPLOCK_CURRENT_VERSION, sizeof request,
                                            OPLOCK_LEVEL_CACHE_READ | OPLOCK_LEVEL_CACHE_HANDLE,
                                            REQUEST_OPLOCK_INPUT_FLAG_REQUEST };
    held->oplock =
        (OVERLAPPED){ .Internal = STATUS_PENDING, .hEvent = CreateEventW(NULL, TRUE, FALSE, NULL) };
    held->has_read = CreateEventW(NULL, TRUE, FALSE, NULL);
    NTSTATUS status = (NTSTATUS)STATUS_NO_MEMORY;
    if (held->oplock.hEvent && held->has_read)
        status = NtFsControlFile(held->file, held->oplock.hEvent, NULL, NULL,
                                 (IO_STATUS_BLOCK *)&held->oplock, FSCTL_REQUEST_OPLOCK, &request,
                                 sizeof request, &held->word, sizeof held->word);
    if (status != STATUS_PENDING && held->oplock.hEvent)
        SetEvent(held->oplock.hEvent);
    return status;
}

/* Whatever fetches its contents, as OneDrive does, would wait for us while we wait for it. */
static bool is_stored_elsewhere(HANDLE file)
{
    enum { RECALL_ON_DATA_ACCESS = 0x400000 };
    FILE_BASIC_INFORMATION basic;
    return native_query(file, FileBasicInformation, &basic, sizeof basic) &&
           (basic.FileAttributes & (FILE_ATTRIBUTE_OFFLINE | RECALL_ON_DATA_ACCESS));
}

/* Gives STATUS_PENDING if it is open. Nothing may be asked of the handle before the oplock is. */
static NTSTATUS open_with_oplock(struct yielding *held, ULONG unshared)
{
    struct opening opening = { .access = FILE_READ_DATA,
                               .options = FILE_OPEN_REQUIRING_OPLOCK | FILE_NON_DIRECTORY_FILE,
                               .unshared = unshared,
                               .is_async = true,
                               .way = FS_FOLLOW | FS_AT_ONCE };
    if (!(held->file = native_open(FS_CWD, held->path, &opening)))
        return opening.status;
    NTSTATUS status = request_oplock(held);
    if (status == STATUS_PENDING && native_is_at(held->file, held->path) &&
        !is_stored_elsewhere(held->file))
        return status;
    close_file(held);
    return status == STATUS_PENDING ? NT_ACCESS_DENIED : status;
}

/* Programs are not to ask another machine for one. */
static bool try_oplock(struct yielding *held)
{
    const char *path = held->path;
    unsigned drive = path[0] >= 'A' && path[0] <= 'Z' && path[1] == ':' ? 1U << (path[0] - 'A') : 0;
    if (!(drive & ~drives_without_oplocks) || (held->flags & FS_FOLDER))
        return false;
    /* Refusing to share with writers is how to learn that there are none. */
    NTSTATUS status = open_with_oplock(held, FILE_SHARE_WRITE);
    held->writers = status == NT_SHARING_VIOLATION ? FS_WRITERS_SOME : FS_WRITERS_NONE;
    if (status == NT_SHARING_VIOLATION)
        status = open_with_oplock(held, 0);
    if (native_is_unsupported(status))
        drives_without_oplocks |= drive;
    return status == STATUS_PENDING;
}

static bool open_file(struct yielding *held)
{
    struct opening opening = { .access = FILE_READ_DATA,
                               .options = held->flags & FS_FOLDER ? FILE_DIRECTORY_FILE : 0,
                               .way = held->flags };
    return try_oplock(held) || (held->file = native_open(FS_CWD, held->path, &opening));
}

static int64_t id_of(HANDLE file)
{
    FILE_INTERNAL_INFORMATION internal = { 0 };
    native_query(file, FileInternalInformation, &internal, sizeof internal);
    return internal.IndexNumber.QuadPart;
}

static void discard(struct yielding *held)
{
    close_file(held);
    free(held->path);
    free(held);
}

int yield_open(const char *path, enum fs_flags flags)
{
    struct yielding *held = calloc(1, sizeof *held);
    if (!held)
        return -1;
    *held = (struct yielding){ .path = strdup(path), .flags = flags };
    if (held->path && open_file(held)) {
        for (int i = 0; i < MAX_FILES; i++)
            if (atomic_compare_exchange_strong(&files[i], &(struct yielding *){ NULL }, held))
                return FIRST_FD + 4 * i;
        errno = EMFILE;
    }
    discard(held);
    return -1;
}

void yield_close(int fd)
{
    discard(atomic_exchange(slot_of(fd), NULL));
}

static void let_go(struct yielding *held)
{
    held->id = id_of(held->file);
    close_file(held);
}

void fs_let_go(int fd)
{
    struct yielding *held = yield_owns(fd) ? *slot_of(fd) : NULL;
    int code = errno;
    if (held && held->file)
        let_go(held);
    errno = code;
}

static HANDLE yield_handle(int fd)
{
    struct yielding *held = *slot_of(fd);
    if (held->oplock.hEvent && HasOverlappedIoCompleted(&held->oplock)) {
        let_go(held);
        held->is_lost = (held->flags & FS_AT_ONCE) || ++held->yields > MOST_YIELDS;
        if (!held->is_lost) /* It may be only a scanner. The caller checks what it has read. */
            Sleep(YIELD_MS);
    }
    if (!held->file && !held->is_lost) {
        if (!open_file(held))
            return NULL;
        held->is_lost = id_of(held->file) != held->id;
    }
    if (held->is_lost) {
        close_file(held);
        errno = EBUSY;
    }
    return held->file;
}

HANDLE native_handle(int fd)
{
    static const DWORD streams[] = { STD_INPUT_HANDLE, STD_OUTPUT_HANDLE, STD_ERROR_HANDLE };
    assert(ranks_allow_disk());
    return fd >= 0 && fd <= 2 ? GetStdHandle(streams[fd])
           : yield_owns(fd)   ? yield_handle(fd)
                              : handle_of(fd);
}

int64_t yield_read(int fd, void *data, DWORD size, int64_t offset)
{
    struct yielding *held = *slot_of(fd);
    HANDLE file = yield_handle(fd);
    if (!file)
        return -1;
    int64_t got =
        native_read(file, data, size, offset < 0 ? held->position : offset, held->has_read);
    if (offset < 0 && got > 0)
        held->position += got;
    return got;
}

void yield_rewind(int fd)
{
    (*slot_of(fd))->position = 0;
}

enum fs_writers fs_writers(int fd, bool is_remote)
{
    const struct yielding *held = yield_owns(fd) ? *slot_of(fd) : NULL;
    if (held && held->oplock.hEvent)
        return held->writers;
    /* With no oplock to be had, a writer that comes between this open and its close is refused. */
    struct opening probe = { .access = FILE_READ_DATA,
                             .unshared = FILE_SHARE_WRITE,
                             .way = FS_FOLLOW | FS_AT_ONCE };
    HANDLE file = held ? native_open(FS_CWD, held->path, &probe) : native_open(fd, ".", &probe);
    native_close(file);
    /* A server that is not Windows may know nothing of its own machine's writers. */
    return probe.status == NT_SHARING_VIOLATION ? FS_WRITERS_SOME
           : file && !is_remote                 ? FS_WRITERS_NONE
                                                : FS_WRITERS_UNKNOWN;
}
