/* Listing a folder. It is read whole at the start, so that its handle can be let go. */
#include "os/fs.h"

#include <assert.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "os/windows/fs_native.h"

enum { BATCH_SIZE = 64 << 10 }; /* The most that every server gives. */

struct fs_entries {
    int fd;
    char *path;
    struct entry {
        char *name;
        int64_t id; /* 0 if the file system lists none. */
    } * all;
    size_t count, room, next;
    int failure; /* An errno value, for the end. */
};

static bool add(struct fs_entries *entries, const wchar_t *text, size_t length, int64_t id)
{
    if (length <= 2 && text[0] == L'.' && text[length - 1] == L'.')
        return true;
    if (entries->count == entries->room) {
        size_t room = 2 * entries->room + 32;
        struct entry *all = realloc(entries->all, room * sizeof *all);
        if (!all)
            return false;
        entries->all = all;
        entries->room = room;
    }
    char *name = narrow_text(text, length);
    if (name)
        entries->all[entries->count++] = (struct entry){ name, id };
    return name;
}

static bool add_batch(struct fs_entries *entries, const char *batch, bool has_ids)
{
    /* The two records differ only from the id on. */
    for (const FILE_ID_BOTH_DIR_INFO *entry;; batch += entry->NextEntryOffset) {
        entry = (const FILE_ID_BOTH_DIR_INFO *)batch;
        const wchar_t *name =
            has_ids ? entry->FileName : ((const FILE_FULL_DIR_INFO *)batch)->FileName;
        if (!add(entries, name, entry->FileNameLength / sizeof *name,
                 has_ids ? entry->FileId.QuadPart : 0))
            return false;
        if (!entry->NextEntryOffset)
            return true;
    }
}

static bool read_all(struct fs_entries *entries, bool has_ids)
{
    HANDLE folder = native_handle(entries->fd);
    char *batch = folder ? malloc(BATCH_SIZE) : NULL;
    FILE_INFO_BY_HANDLE_CLASS class = has_ids ? FileIdBothDirectoryInfo : FileFullDirectoryInfo;
    bool ok = batch;
    while (ok && GetFileInformationByHandleEx(folder, class, batch, BATCH_SIZE))
        ok = add_batch(entries, batch, has_ids);
    DWORD code = GetLastError();
    free(batch);
    /* The empty top of a drive lacks even `.`. */
    return ok &&
           (code == ERROR_NO_MORE_FILES || code == ERROR_FILE_NOT_FOUND || windows_fail_with(code));
}

struct fs_entries *fs_entries_open(const char *path, enum fs_flags flags)
{
    struct fs_entries *entries = calloc(1, sizeof *entries);
    if (!entries)
        return NULL;
    *entries = (struct fs_entries){ .fd = fs_open(FS_CWD, path, flags | FS_FOLDER), .failure = -1 };
    if (entries->fd >= 0 && (entries->path = strdup(path)))
        return entries;
    fs_entries_close(entries);
    return NULL;
}

const char *fs_entries_next(struct fs_entries *entries)
{
    /* Not sooner: the caller may have begun to watch the folder since it was opened. */
    if (entries->failure < 0)
        entries->failure =
            read_all(entries, true) || (!entries->count && read_all(entries, false)) ? 0 : errno;
    if (entries->next < entries->count)
        return entries->all[entries->next++].name;
    errno = entries->failure;
    return NULL;
}

/* The listing's own sizes and times lag for a file that is open, or has another name. */
bool fs_entries_info(struct fs_entries *entries, const char *name, struct fs_info *info)
{
    const struct entry *entry = &entries->all[entries->next - 1];
    assert(entry->name == name);
    char *path = native_join(entries->path, name);
    bool is_file = entry->id && !strchr(name, '\\') && native_glance(path, entry->id, info) &&
                   info->type == FS_TYPE_FILE;
    free(path);
    return is_file || fs_info_at(entries->fd, name, 0, info);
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
        free(entries->all[i].name);
    free(entries->all);
    free(entries->path);
    free(entries);
}
