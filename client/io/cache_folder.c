/* A file holds the CRC-32 of its body, its key with a NUL, and the body. The checksum stands in for
 * syncing and renaming: a file that is half written reads as a miss. */
#include "client/io/cache_folder.h"

#include "client/io/system.h"

#ifndef ATLASD_NO_NETWORK
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

#define CACHE_SUFFIX ".atlasd"

enum {
    NAME_DIGITS = 16,
    NAME_SIZE = NAME_DIGITS + sizeof CACHE_SUFFIX,
    PATH_SIZE = 4096,
    DISK_BLOCK = 4096
};

struct cache_entry {
    char name[NAME_SIZE];
    int64_t used_at;
    uint64_t size;
};

static uint32_t checksum_of(const char *data, size_t size)
{
    return (uint32_t)crc32_z(0, (const Bytef *)data, size);
}

/* Small files cost a whole block. */
static uint64_t room_for(uint64_t size)
{
    return (size + DISK_BLOCK - 1) / DISK_BLOCK * DISK_BLOCK;
}

static bool path_of_name(const struct cache_folder *folder, const char *name, char path[PATH_SIZE])
{
    return snprintf(path, PATH_SIZE, "%s/%s", folder->path.data, name) < PATH_SIZE;
}

static bool path_of_key(const struct cache_folder *folder, const char *key, char path[PATH_SIZE])
{
    char name[NAME_SIZE];
    snprintf(name, sizeof name, "%08x%08x" CACHE_SUFFIX, (unsigned)checksum_of(key, strlen(key)),
             (unsigned)adler32_z(1, (const Bytef *)key, strlen(key)));
    return path_of_name(folder, name, path);
}

void *atlasd_cache_folder_get(const struct cache_folder *folder, const char *key, size_t limit,
                              struct reply *reply)
{
    char path[PATH_SIZE];
    uint32_t checksum;
    size_t head = sizeof checksum + strlen(key) + 1;
    size_t size;
    char *file =
        path_of_key(folder, key, path) ? atlasd_read_whole(path, head + limit, &size) : NULL;
    if (file && size >= head && memcmp(file + sizeof checksum, key, strlen(key) + 1) == 0) {
        memcpy(&checksum, file, sizeof checksum);
        if (checksum == checksum_of(file + head, size - head)) {
            atlasd_disk_touch(path);
            *reply = (struct reply){ .body = file + head, .size = size - head };
            return file;
        }
    }
    free(file);
    return NULL;
}

struct cache_listing {
    struct text entries; /* An array of struct cache_entry. */
    uint64_t used;
};

static void list_entry(void *context, const struct disk_file *file)
{
    struct cache_listing *listing = context;
    if (strspn(file->name, "0123456789abcdef") != NAME_DIGITS ||
        strcmp(file->name + NAME_DIGITS, CACHE_SUFFIX) != 0)
        return;
    struct cache_entry entry = { .used_at = file->changed_at, .size = room_for(file->size) };
    memcpy(entry.name, file->name, NAME_SIZE);
    listing->used += entry.size;
    atlasd_text_append(&listing->entries, (const char *)&entry, sizeof entry);
}

static int oldest_first(const void *a, const void *b)
{
    int64_t first = ((const struct cache_entry *)a)->used_at;
    int64_t second = ((const struct cache_entry *)b)->used_at;
    return (first > second) - (first < second);
}

static void make_room(struct cache_folder *folder, uint64_t needed)
{
    struct cache_listing listing = { 0 };
    atlasd_disk_list(folder->path.data, list_entry, &listing);
    folder->used = listing.used;
    folder->is_counted = true;
    struct cache_entry *entries = (struct cache_entry *)listing.entries.data;
    size_t length = listing.entries.size / sizeof *entries;
    if (entries && folder->used + needed > folder->limit) {
        qsort(entries, length, sizeof *entries, oldest_first);
        /* More than is needed, so that the folder is not listed again for every file. */
        uint64_t goal = folder->limit - folder->limit / 8;
        for (size_t i = 0; i < length && folder->used + needed > goal; i++) {
            char path[PATH_SIZE];
            if (path_of_name(folder, entries[i].name, path) && atlasd_disk_remove(path))
                folder->used -= entries[i].size;
        }
    }
    atlasd_text_free(&listing.entries);
}

void atlasd_cache_folder_put(struct cache_folder *folder, const char *key, const char *body,
                             size_t size)
{
    char path[PATH_SIZE];
    uint32_t checksum = checksum_of(body, size);
    uint64_t needed = room_for(sizeof checksum + strlen(key) + 1 + size);
    if (needed > folder->limit || !path_of_key(folder, key, path))
        return;
    if (!folder->is_counted)
        atlasd_make_folders_above(path);
    if (!folder->is_counted || folder->used + needed > folder->limit)
        make_room(folder, needed);
    FILE *file = folder->used + needed <= folder->limit ? atlasd_disk_create(path) : NULL;
    if (!file)
        return;
    bool ok = fwrite(&checksum, sizeof checksum, 1, file) == 1 &&
              fwrite(key, strlen(key) + 1, 1, file) == 1 && fwrite(body, 1, size, file) == size;
    if (fclose(file) == 0 && ok)
        folder->used += needed;
    else
        atlasd_disk_remove(path);
}
#endif
