/* The transport that keeps another's answers on disk. An object never changes, so a kept one is
 * always right. A kept manifest or match only stands in until the source is first heard from. */
#ifndef CLIENT_IO_DISK_CACHE_H
#define CLIENT_IO_DISK_CACHE_H
#include "client/io/transport.h"

/* Takes over `source`. NULL for lack of memory. */
struct transport *atlasd_disk_cache_open(struct transport *source, const char *url,
                                         const struct atlasd_options *options);

#endif
