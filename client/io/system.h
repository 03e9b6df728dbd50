/* What the client asks of the system besides threads, the clock and the network. */
#ifndef CLIENT_IO_SYSTEM_H
#define CLIENT_IO_SYSTEM_H
#include <stddef.h>
#include <stdint.h>

/* A regular file's bytes, for the caller to free; or NULL, with errno set. */
char *atlasd_read_whole(const char *path, size_t limit, size_t *size);

/* As far as it can. The path, which is not empty, is as it was afterwards. */
void atlasd_make_folders_above(char *path);

void atlasd_host_name(char *name, size_t size); /* Into zeroed memory. Empty if unknown. */
uint32_t atlasd_process_id(void);

#endif
