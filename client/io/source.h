/* From a URL to the transport for it. */
#ifndef CLIENT_IO_SOURCE_H
#define CLIENT_IO_SOURCE_H
#include "client/io/support.h"
#include "client/io/transport.h"

/* The source that options->url names. Each kind answers /v1/match, a profile's manifest, events
 * and sync, and the objects that the manifest names. Reads and connects to nothing yet. */
struct transport *atlasd_source_open(const struct atlasd_options *options, support_test test,
                                     struct atlasd_error *error);

#endif
