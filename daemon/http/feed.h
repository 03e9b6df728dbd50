/* The text of an event stream. Only for the HTTP thread. */
#ifndef HTTP_FEED_H
#define HTTP_FEED_H
#include "http/request.h"

/* The change that was written last. The next feed most likely needs the same, so that a crowd of
 * slow readers holds one copy. All zero is empty. */
struct last_change {
    struct buffer *text;
    uint64_t revision, previous;
    struct map *only;
};

/* The fields are private. */
struct feed {
    struct request *request;
    struct last_change *last;
    struct map *only;
    uint32_t run;
    uint64_t cursor;   /* Every event up to this revision is dealt with. */
    uint64_t previous; /* The last that the client knows of. */
    bool must_reset;
    int64_t heartbeat_at; /* clock_steady */
    struct buffer *text;  /* Being read. A shared block. */
    size_t position;
};

/* For a request that has its snapshot. `since` is the client's revision, or NULL. */
void feed_open(struct feed *feed, struct request *request, const char *since,
               struct last_change *last);
void feed_close(struct feed *feed);

/* With nothing to send it gives 0. Read again when the request's waiter is woken, or at the
 * deadline. */
size_t feed_read(struct feed *feed, char *out, size_t room);
int64_t feed_deadline(const struct feed *feed);
uint64_t feed_revision(const struct feed *feed); /* The last that it has begun to tell of. */

#endif
