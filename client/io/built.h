/* Answers the daemon's routes from the files of a built folder, wherever those are. */
#ifndef CLIENT_IO_BUILT_H
#define CLIENT_IO_BUILT_H
#include "client/io/support.h"
#include "client/io/transport.h"

/* Takes over `files`. NULL for lack of memory. */
struct transport *atlasd_built_open(struct transport *files, bool is_on_web,
                                    const struct atlasd_options *options, support_test test);

#endif
