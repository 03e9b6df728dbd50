#include "source/zip/archive.h"

#include <libdeflate.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unzip.h>

#include "base/geometry.h"
#include "project/names.h"

enum { MAX_ENTRIES = 1 << 16, NAME_ROOM = 1024, EXTRA_ROOM = 256 };
/* Editors' entries are compressed already, so that a real file inflates very little. */
enum { FREE_MEBIBYTES = 64, MAX_GROWTH = 16, MAX_ENTRY_MEBIBYTES = 1024 };

static voidpf on_open(voidpf opaque, const void *name, int mode)
{
    (void)name, (void)mode;
    return opaque;
}

static uLong on_read(voidpf opaque, voidpf stream, void *out, uLong size)
{
    (void)stream;
    struct archive *archive = opaque;
    size_t count = MIN(size, archive->bytes.size - archive->position);
    if (count)
        memcpy(out, archive->bytes.data + archive->position, count);
    archive->position += count;
    return (uLong)count;
}

static ZPOS64_T on_tell(voidpf opaque, voidpf stream)
{
    (void)stream;
    return ((struct archive *)opaque)->position;
}

static long on_seek(voidpf opaque, voidpf stream, ZPOS64_T offset, int origin)
{
    (void)stream;
    struct archive *archive = opaque;
    uint64_t start = origin == ZLIB_FILEFUNC_SEEK_END   ? archive->bytes.size
                     : origin == ZLIB_FILEFUNC_SEEK_CUR ? archive->position
                                                        : 0;
    /* A step back comes as a number that wraps round. */
    if (start + offset > archive->bytes.size)
        return -1;
    archive->position = start + offset;
    return 0;
}

static int always_fine(voidpf opaque, voidpf stream)
{
    (void)opaque, (void)stream;
    return 0;
}

static uint64_t allowance_of(struct bytes bytes)
{
    return FREE_MEBIBYTES * MEBIBYTE + MAX_GROWTH * (uint64_t)bytes.size;
}

bool archive_claim(struct archive *archive, const struct archive_entry *entry, struct error *err)
{
    if (entry->size > archive->allowance || entry->size > MAX_ENTRY_MEBIBYTES * MEBIBYTE)
        return error_too_large(err,
                               "inflates to more than the limit of %d MiB and %d times its size, "
                               "or of %d MiB for one part",
                               FREE_MEBIBYTES, MAX_GROWTH, MAX_ENTRY_MEBIBYTES);
    archive->allowance -= entry->size;
    return true;
}

static void entry_clear(void *block)
{
    free((char *)((struct archive_entry *)block)->name);
}

static bool damaged(struct error *err)
{
    return error_set(err, 0, "is not a whole zip file: it is damaged, or ends early");
}

static void use_slashes(char *name)
{
    for (char *at = name; (at = strchr(at, '\\'));)
        *at = '/';
}

/* Debian 12's minizip leaves a size unread that is in zip64's extra field. */
static uint64_t size_of(const unz_file_info64 *info, const uint8_t extra[EXTRA_ROOM])
{
    enum { ZIP64 = 1, HEADER = 4, SIZE = 8 };
    size_t end = info->uncompressed_size == UINT32_MAX ? MIN(info->size_file_extra, EXTRA_ROOM) : 0;
    for (size_t at = 0; at + HEADER + SIZE <= end; at += HEADER + little_endian(extra + at + 2, 2))
        if (little_endian(extra + at, 2) == ZIP64)
            return little_endian(extra + at + HEADER, SIZE);
    return info->uncompressed_size;
}

static bool add_entry(struct archive *archive, struct error *err)
{
    char name[NAME_ROOM] = "";
    uint8_t extra[EXTRA_ROOM];
    unz_file_info64 info;
    unz64_file_pos place;
    if (unzGetCurrentFileInfo64(archive->reader, &info, name, sizeof name - 1, extra, sizeof extra,
                                NULL, 0) ||
        unzGetFilePos64(archive->reader, &place))
        return damaged(err);
    use_slashes(name);
    uint64_t size = size_of(&info, extra);
    struct archive_entry *entry = shared_new(sizeof *entry, entry_clear);
    *entry = (struct archive_entry){ .name = name_printable(name),
                                     .size = size,
                                     .checksum = (uint32_t)info.crc,
                                     .digest = { size, info.crc },
                                     .offset = place.pos_in_zip_directory,
                                     .number = place.num_of_file };
    map_give(&archive->entries, name, entry);
    return archive_claim(archive, entry, err);
}

bool archive_open(struct archive *archive, struct bytes bytes, struct error *err)
{
    *archive = (struct archive){ .bytes = bytes, .allowance = allowance_of(bytes) };
    zlib_filefunc64_def calls = { .zopen64_file = on_open,
                                  .zread_file = on_read,
                                  .ztell64_file = on_tell,
                                  .zseek64_file = on_seek,
                                  .zclose_file = always_fine,
                                  .zerror_file = always_fine,
                                  .opaque = archive };
    archive->reader = unzOpen2_64("", &calls);
    unz_global_info64 whole;
    if (!archive->reader || unzGetGlobalInfo64(archive->reader, &whole))
        return damaged(err);
    if (whole.number_entry > MAX_ENTRIES)
        return error_too_large(err, "has more parts than the limit of %d", MAX_ENTRIES);
    for (uint64_t i = 0; i < whole.number_entry; i++) {
        if (i ? unzGoToNextFile(archive->reader) : unzGoToFirstFile(archive->reader))
            return damaged(err);
        if (!add_entry(archive, err))
            return false;
    }
    archive->allowance = allowance_of(bytes);
    return true;
}

void archive_close(struct archive *archive)
{
    if (archive->reader)
        unzClose(archive->reader);
    map_clear(&archive->entries);
}

const struct archive_entry *archive_find(const struct archive *archive, const char *format, ...)
{
    char name[NAME_ROOM];
    va_list parts;
    va_start(parts, format);
    vsnprintf(name, sizeof name, format, parts);
    va_end(parts);
    use_slashes(name);
    return map_get(archive->entries, name);
}

bool archive_read_start(struct archive *archive, const struct archive_entry *entry, size_t size,
                        struct buffer *out, struct error *err)
{
    size = MIN(size, entry->size);
    if (!buffer_reserve(out, size + 1, err))
        return false;
    unz64_file_pos place = { entry->offset, entry->number };
    bool is_open = unzGoToFilePos64(archive->reader, &place) == UNZ_OK &&
                   unzOpenCurrentFile(archive->reader) == UNZ_OK;
    bool is_read =
        is_open && unzReadCurrentFile(archive->reader, out->data, (unsigned)size) == (int)size;
    if (is_open)
        unzCloseCurrentFile(archive->reader);
    if (!is_read ||
        (size == entry->size && libdeflate_crc32(0, out->data, size) != entry->checksum))
        return error_set(err, 0, "its part %s is damaged", entry->name);
    out->size = size;
    out->data[size] = '\0';
    return true;
}

bool archive_read(struct archive *archive, const struct archive_entry *entry, struct buffer *out,
                  struct error *err)
{
    return archive_read_start(archive, entry, entry->size, out, err);
}
