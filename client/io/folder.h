/* The transport that reads files below a folder, with stdio or the game's callbacks. */
#ifndef CLIENT_IO_FOLDER_H
#define CLIENT_IO_FOLDER_H
#include "client/io/transport.h"

/* NULL for lack of memory. */
struct transport *atlasd_folder_open(const char *path, const struct atlasd_options *options);

#endif
