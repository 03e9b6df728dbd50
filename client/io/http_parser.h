/* Reads one HTTP/1.x reply (RFC 9112), arriving in pieces of any size. Where a reply's end is in
 * doubt, it refuses the reply. */
#ifndef CLIENT_IO_HTTP_PARSER_H
#define CLIENT_IO_HTTP_PARSER_H
#include "client/io/text.h"

enum reply_part {
    PART_STATUS,
    PART_HEADERS,
    PART_BODY,
    PART_BODY_UNTIL_CLOSE,
    PART_CHUNK_SIZE,
    PART_CHUNK,
    PART_CHUNK_END,
    PART_TRAILERS,
    PART_NONE, /* The reply is whole. */
};

/* All zero is the start of a reply. */
struct reply_parser {
    enum reply_part part;
    int status;
    bool is_last; /* The connection can carry no other. */
    bool is_chunked, has_length;
    uint64_t left;       /* Of the body or the chunk. */
    size_t framing_size; /* Since the last of the body's bytes. */
    struct text line;
};

/* Takes a piece of the body. Returns NULL, or why to stop. */
typedef const char *body_handler(void *context, int status, const char *data, size_t size);

/* These two return NULL, or what went wrong. The second is for when the connection has ended. */
const char *atlasd_reply_parser_feed(struct reply_parser *parser, const char *bytes, size_t size,
                                     body_handler *handle, void *context);
const char *atlasd_reply_parser_end(struct reply_parser *parser);

void atlasd_reply_parser_reset(
    struct reply_parser *parser); /* Keeps `line`, for its owner to free. */

#endif
