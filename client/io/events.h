/* Cuts a stream of server-sent events, arriving in pieces of any size, into events. */
#ifndef CLIENT_IO_EVENTS_H
#define CLIENT_IO_EVENTS_H
#include "client/io/text.h"

/* All zero is the start of a stream. */
struct event_parser {
    struct text line, name, data;
    bool after_cr;
};

typedef void event_handler(void *context, const char *name, const char *data, size_t size);

/* Calls `handle` for each event that these bytes complete. Returns NULL, or what went wrong. */
const char *atlasd_events_feed(struct event_parser *parser, const char *bytes, size_t size,
                               event_handler *handle, void *context);
void atlasd_events_reset(struct event_parser *parser); /* Frees it, and leaves it all zero. */

#endif
