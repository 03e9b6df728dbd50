/* A change as the JSON that docs/http.md describes. Any thread. */
#ifndef PUBLISH_EVENT_H
#define PUBLISH_EVENT_H
#include "model/change.h"
#include "publish/describe.h"

/* A shared block that never changes. It is text alone, so that a history of events keeps no pages
 * or pixels alive; and in pieces, so that each stream can leave atlases out. */
struct event {
    uint64_t revision;
    int64_t made_at;     /* clock_steady */
    struct map *atlases; /* Of buffers, by name. */
    struct buffer rest;  /* All that follows "atlases". */
    bool concerns_all;
};

/* `saved_at` is by clock_wall, or 0. */
struct event *event_new(const struct change *change, uint64_t revision, int64_t saved_at);

/* Where `only` is not NULL, its keys are the atlases to take in. The JSON is on one line. */
bool event_concerns(const struct event *event, const struct map *only);
void event_write(struct buffer *text, const struct event *event, uint32_t run, uint64_t previous,
                 const struct map *only);

#endif
