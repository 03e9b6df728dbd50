/* A zip file in memory, read with minizip. One thread uses it at a time. */
#ifndef SOURCE_ZIP_ARCHIVE_H
#define SOURCE_ZIP_ARCHIVE_H
#include "base/digest.h"
#include "base/map.h"

struct archive_entry {
    const char *name;
    uint64_t size;        /* Once inflated. */
    struct digest digest; /* Of its size and checksum. */
    uint32_t checksum;
    uint64_t offset, number;
};

struct archive {
    struct map *entries; /* By name, with `/` between folders. */
    struct bytes bytes;
    uint64_t position, allowance;
    void *reader;
};

/* Lists the entries, and refuses a file that would inflate to far more than its size. It borrows
 * the bytes, and must stay where it is. Close it after a failure too. */
bool archive_open(struct archive *archive, struct bytes bytes, struct error *err);
void archive_close(struct archive *archive);

/* The name is in parts, which are joined. NULL if there is no such entry. */
const struct archive_entry *archive_find(const struct archive *archive, const char *format, ...)
    PRINTF_LIKE(2);

/* Counts an entry that is to be read, since many layers may name one. Refuses a total past the
 * limit of archive_open. */
bool archive_claim(struct archive *archive, const struct archive_entry *entry, struct error *err);

/* Each fills an empty buffer, which the caller frees after a failure too. The first checks the
 * checksum and puts a NUL after the bytes. The second reads no more than `size` bytes. */
bool archive_read(struct archive *archive, const struct archive_entry *entry, struct buffer *out,
                  struct error *err);
bool archive_read_start(struct archive *archive, const struct archive_entry *entry, size_t size,
                        struct buffer *out, struct error *err);

#endif
