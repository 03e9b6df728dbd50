/* What is known of a file without reading it. */
#include "os/fs.h"

#include <assert.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "os/windows/fs_native.h"

NTSTATUS NTAPI NtQueryFullAttributesFile(OBJECT_ATTRIBUTES *attributes,
                                         FILE_NETWORK_OPEN_INFORMATION *info);

/* FILETIME counts steps of 100 ns from 1601. Times past what 64 bits hold wrap around. */
static int64_t nanoseconds_of(LARGE_INTEGER time)
{
    return (int64_t)(((uint64_t)time.QuadPart - UINT64_C(116444736000000000)) * 100);
}

/* FAT keeps no time of change. A copy has its source's time of writing, but is newly created. */
static struct stamp stamp_of(const FILE_BASIC_INFORMATION *times, LARGE_INTEGER size, int64_t id)
{
    LARGE_INTEGER changed = times->ChangeTime.QuadPart ? times->ChangeTime
                            : times->CreationTime.QuadPart > times->LastWriteTime.QuadPart
                                ? times->CreationTime
                                : times->LastWriteTime;
    return (struct stamp){ size.QuadPart, id, nanoseconds_of(times->LastWriteTime),
                           nanoseconds_of(changed) };
}

/* For a folder on a server that numbers nothing, so that two are not taken for one. */
static int64_t id_from_location(HANDLE folder)
{
    char *location = native_location(folder);
    uint64_t id = 0;
    for (const char *at = location; at && *at; at++)
        id = id * 1000003 + (unsigned char)*at;
    free(location);
    return (int64_t)id;
}

static uint64_t volume_serial(HANDLE file)
{
    union {
        FILE_FS_VOLUME_INFORMATION volume;
        char with_label[sizeof(FILE_FS_VOLUME_INFORMATION) + MAX_PATH];
    } info = { 0 };
    IO_STATUS_BLOCK io;
    NtQueryVolumeInformationFile(file, &io, &info, sizeof info, FileFsVolumeInformation);
    return info.volume.VolumeSerialNumber;
}

bool native_info(HANDLE file, struct fs_info *info)
{
    FILE_BASIC_INFORMATION basic;
    FILE_STANDARD_INFORMATION standard;
    FILE_INTERNAL_INFORMATION internal = { 0 };
    *info = (struct fs_info){ 0 };
    if (!file || !native_query(file, FileBasicInformation, &basic, sizeof basic) ||
        !native_query(file, FileStandardInformation, &standard, sizeof standard))
        return false;
    native_query(file, FileInternalInformation, &internal, sizeof internal);
    info->type = standard.Directory ? FS_TYPE_FOLDER : FS_TYPE_FILE;
    info->stamp = stamp_of(&basic, standard.EndOfFile, internal.IndexNumber.QuadPart);
    info->names = standard.DeletePending ? 0 : standard.NumberOfLinks;
    if (standard.Directory) {
        info->device = volume_serial(file);
        if (!info->stamp.inode)
            info->stamp.inode = id_from_location(file);
    }
    return true;
}

bool fs_info(int fd, struct fs_info *info)
{
    return native_info(native_handle(fd), info);
}

bool fs_info_at(int folder, const char *path, enum fs_flags flags, struct fs_info *info)
{
    assert(!(flags & ~FS_FOLLOW));
    struct opening opening = { .takes_links = true, .way = flags | FS_AT_ONCE };
    HANDLE file = native_open(folder, path, &opening);
    bool ok = native_info(file, info);
    ok |= file && errno == EINVAL; /* A device or a pipe, which has no times. */
    native_close(file);
    if (ok && opening.is_link)
        info->type = FS_TYPE_SYMLINK;
    return ok;
}

bool native_glance(const char *location, int64_t id, struct fs_info *info)
{
    struct native_name name;
    if (!native_name(FS_CWD, location, &name))
        return false;
    OBJECT_ATTRIBUTES attributes;
    InitializeObjectAttributes(&attributes, &name.text, OBJ_CASE_INSENSITIVE, NULL, NULL);
    FILE_NETWORK_OPEN_INFORMATION found;
    bool ok = native_succeeded(NtQueryFullAttributesFile(&attributes, &found));
    free(name.text.Buffer);
    if (!ok)
        return false;
    FILE_BASIC_INFORMATION times = { .CreationTime = found.CreationTime,
                                     .LastWriteTime = found.LastWriteTime,
                                     .ChangeTime = found.ChangeTime };
    *info =
        (struct fs_info){ .type = found.FileAttributes & FILE_ATTRIBUTE_REPARSE_POINT
                                      ? FS_TYPE_OTHER
                                  : found.FileAttributes & FILE_ATTRIBUTE_DIRECTORY ? FS_TYPE_FOLDER
                                                                                    : FS_TYPE_FILE,
                          .stamp = stamp_of(&times, found.EndOfFile, id),
                          .names = 1 };
    return true;
}

bool fs_info_again(int folder, const char *location, struct stamp known, struct fs_info *info)
{
    (void)folder;
    return (native_glance(location, known.inode, info) && info->type == FS_TYPE_FILE &&
            memcmp(&info->stamp, &known, sizeof known) == 0) ||
           fs_info_at(FS_CWD, location, 0, info);
}

bool fs_glance(const char *path, struct stamp *stamp)
{
    struct fs_info info = { 0 };
    bool ok = native_glance(path, 0, &info);
    *stamp = info.stamp;
    return ok;
}

bool fs_exists(int folder, const char *path)
{
    struct fs_info info;
    if (folder == FS_CWD && native_glance(path, 0, &info) && info.type != FS_TYPE_OTHER)
        return true;
    HANDLE file = native_open(folder, path, &(struct opening){ .way = FS_FOLLOW | FS_AT_ONCE });
    native_close(file);
    return file;
}

int64_t fs_free_bytes(int fd)
{
    FILE_FS_SIZE_INFORMATION disk;
    IO_STATUS_BLOCK io;
    if (!native_succeeded(NtQueryVolumeInformationFile(native_handle(fd), &io, &disk, sizeof disk,
                                                       FileFsSizeInformation)))
        return -1;
    return disk.TotalAllocationUnits.QuadPart
               ? disk.AvailableAllocationUnits.QuadPart * disk.SectorsPerAllocationUnit *
                     disk.BytesPerSector
               : INT64_MAX;
}
