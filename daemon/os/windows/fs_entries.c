/* Listing a folder. It is read whole at the start, so that its handle can be let go. */
#include "os/fs.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "os/windows/fs_native.h"

enum { BATCH_SIZE = 64 << 10 }; /* The most that every server gives. */

struct fs_entries {
    int fd;
    char **names;
    size_t count, room, next;
    int failure; /* An errno value, for the end. */
};

static bool add(struct fs_entries *entries, const wchar_t *text, size_t length)
{
    if (length <= 2 && text[0] == L'.' && text[length - 1] == L'.')
        return true;
    if (entries->count == entries->room) {
        size_t room = 2 * entries->room + 32;
        char **names = realloc(entries->names, room * sizeof *names);
        if (!names)
            return false;
        entries->names = names;
        entries->room = room;
    }
    char *name = narrow_text(text, length);
    if (name)
        entries->names[entries->count++] = name;
    return name;
}

static bool add_batch(struct fs_entries *entries, const char *batch)
{
    for (const FILE_FULL_DIR_INFO *entry;; batch += entry->NextEntryOffset) {
        entry = (const FILE_FULL_DIR_INFO *)batch;
        if (!add(entries, entry->FileName, entry->FileNameLength / sizeof(wchar_t)))
            return false;
        if (!entry->NextEntryOffset)
            return true;
    }
}

static int read_all(struct fs_entries *entries)
{
    HANDLE folder = native_handle(entries->fd);
    char *batch = malloc(BATCH_SIZE);
    bool has_room = batch;
    while (has_room &&
           GetFileInformationByHandleEx(folder, FileFullDirectoryInfo, batch, BATCH_SIZE))
        has_room = add_batch(entries, batch);
    /* The empty top of a drive lacks even `.`. */
    DWORD code = has_room ? GetLastError() : ERROR_NOT_ENOUGH_MEMORY;
    free(batch);
    return code == ERROR_NO_MORE_FILES || code == ERROR_FILE_NOT_FOUND || windows_fail_with(code)
               ? 0
               : errno;
}

struct fs_entries *fs_entries_open(const char *path, enum fs_flags flags)
{
    int fd = fs_open(FS_CWD, path, flags | FS_FOLDER);
    struct fs_entries *entries = fd < 0 ? NULL : calloc(1, sizeof *entries);
    if (entries)
        *entries = (struct fs_entries){ .fd = fd, .failure = -1 };
    else
        fs_close(fd);
    return entries;
}

const char *fs_entries_next(struct fs_entries *entries)
{
    /* Not sooner: the caller may have begun to watch the folder since it was opened. */
    if (entries->failure < 0)
        entries->failure = read_all(entries);
    if (entries->next < entries->count)
        return entries->names[entries->next++];
    errno = entries->failure;
    return NULL;
}

int fs_entries_folder(struct fs_entries *entries)
{
    return entries->fd;
}

void fs_entries_close(struct fs_entries *entries)
{
    if (!entries)
        return;
    fs_close(entries->fd);
    for (size_t i = 0; i < entries->count; i++)
        free(entries->names[i]);
    free(entries->names);
    free(entries);
}
