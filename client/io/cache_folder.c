/* A file holds the CRC-32 of its body, its key with a NUL, and the body. The checksum stands in for
 * syncing and renaming: a file that is half written reads as a miss. */
#include "client/io/cache_folder.h"

#include "client/io/system.h"

#ifndef ATLASD_NO_NETWORK
#include <dirent.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <utime.h>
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
    time_t used_at;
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
            utime(path, NULL);
            *reply = (struct reply){ .body = file + head, .size = size - head };
            return file;
        }
    }
    free(file);
    return NULL;
}

/* Fills `entries` with an array of struct cache_entry, and sets `used`. */
static void count_entries(struct cache_folder *folder, struct text *entries)
{
    folder->used = 0;
    DIR *listing = opendir(folder->path.data);
    if (!listing)
        return;
    for (const struct dirent *item; (item = readdir(listing));) {
        char path[PATH_SIZE];
        struct stat status;
        if (strspn(item->d_name, "0123456789abcdef") != NAME_DIGITS ||
            strcmp(item->d_name + NAME_DIGITS, CACHE_SUFFIX) != 0 ||
            !path_of_name(folder, item->d_name, path) || stat(path, &status) < 0)
            continue;
        struct cache_entry entry = { .used_at = status.st_mtime, .size = room_for(status.st_size) };
        memcpy(entry.name, item->d_name, NAME_SIZE);
        folder->used += entry.size;
        atlasd_text_append(entries, (const char *)&entry, sizeof entry);
    }
    closedir(listing);
}

static int oldest_first(const void *a, const void *b)
{
    time_t first = ((const struct cache_entry *)a)->used_at;
    time_t second = ((const struct cache_entry *)b)->used_at;
    return (first > second) - (first < second);
}

static void make_room(struct cache_folder *folder, uint64_t needed)
{
    struct text list = { 0 };
    count_entries(folder, &list);
    folder->is_counted = true;
    struct cache_entry *entries = (struct cache_entry *)list.data;
    size_t length = list.size / sizeof *entries;
    if (entries && folder->used + needed > folder->limit) {
        qsort(entries, length, sizeof *entries, oldest_first);
        /* More than is needed, so that the folder is not listed again for every file. */
        uint64_t goal = folder->limit - folder->limit / 8;
        for (size_t i = 0; i < length && folder->used + needed > goal; i++) {
            char path[PATH_SIZE];
            if (path_of_name(folder, entries[i].name, path) && remove(path) == 0)
                folder->used -= entries[i].size;
        }
    }
    atlasd_text_free(&list);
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
    FILE *file = folder->used + needed <= folder->limit ? fopen(path, "wb") : NULL;
    if (!file)
        return;
    bool ok = fwrite(&checksum, sizeof checksum, 1, file) == 1 &&
              fwrite(key, strlen(key) + 1, 1, file) == 1 && fwrite(body, 1, size, file) == size;
    if (fclose(file) == 0 && ok)
        folder->used += needed;
    else
        remove(path);
}
#endif
