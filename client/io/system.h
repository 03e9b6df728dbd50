/* What the client asks of the system besides threads, the clock and the network. Paths and names
 * are UTF-8 everywhere. */
#ifndef CLIENT_IO_SYSTEM_H
#define CLIENT_IO_SYSTEM_H
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

/* A regular file's bytes, for the caller to free; or NULL, with errno set. */
char *atlasd_read_whole(const char *path, size_t limit, size_t *size);

/* As far as it can. The path, which is not empty, is as it was afterwards. */
void atlasd_make_folders_above(char *path);

/* A regular file, for reading bytes; or NULL, with errno set. */
FILE *atlasd_disk_open(const char *path, uint64_t *size);
FILE *atlasd_disk_create(const char *path); /* Empty, for writing bytes; or NULL. */
void atlasd_disk_make_folder(const char *path);
bool atlasd_disk_remove(const char *path);
void atlasd_disk_touch(const char *path);

struct disk_file {
    const char *name;
    uint64_t size;
    int64_t changed_at; /* Only for comparing with others. */
};

/* Visits the folder's regular files, if it can be read. */
void atlasd_disk_list(const char *folder,
                      void (*visit)(void *context, const struct disk_file *file), void *context);

/* An environment variable, for the caller to free. NULL if it is not set, or empty. */
char *atlasd_variable(const char *name);

void atlasd_host_name(char *name, size_t size);    /* Into zeroed memory. Empty if unknown. */
void atlasd_program_name(char *name, size_t size); /* Likewise. Without its folder. */
uint32_t atlasd_process_id(void);

#endif
