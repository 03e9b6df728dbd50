#include "http/feed.h"

#include <string.h>

#include "base/clock.h"
#include "publish/text.h"

/* A peer that vanishes without closing is found only by writing to it. Clients count on a line in
 * every 15 s, and a deadline may be met a second late. */
#define HEARTBEAT (13 * SECOND)

static void last_change_clear(struct last_change *last)
{
    release(last->text);
    release(last->only);
    *last = (struct last_change){ 0 };
}

static struct buffer *comment_text(const char *comment)
{
    struct buffer text = { 0 };
    TEXT_ADD(&text, ":", comment, "\n\n");
    return buffer_share(&text);
}

static void start_from(struct feed *feed, const struct snapshot *snapshot)
{
    feed->cursor = snapshot->revision;
    feed->previous = snapshot_revision(snapshot, feed->only);
}

void feed_open(struct feed *feed, struct request *request, const char *since,
               struct last_change *last)
{
    *feed = (struct feed){ .request = request,
                           .last = last,
                           .only = request_atlases(request),
                           .run = request->snapshot->run,
                           .heartbeat_at = clock_steady() + HEARTBEAT,
                           .text = comment_text(" atlasd") };
    start_from(feed, request->snapshot);
    if (!since)
        return;
    uint32_t run;
    uint64_t revision;
    /* A snapshot is on show a moment before the engine counts its revision. */
    if (!revision_parse(since, &run, &revision) || run != feed->run ||
        revision > MAX(engine_revision(request->server->engine).number, feed->cursor)) {
        feed->must_reset = true;
        return;
    }
    /* A client that lacks nothing needs no history, however long ago its revision was. */
    feed->cursor = revision >= feed->previous ? MAX(revision, feed->cursor) : revision;
    feed->previous = revision;
}

void feed_close(struct feed *feed)
{
    release(feed->only);
    release(feed->text);
    last_change_clear(feed->last);
}

static struct buffer *reset_text(struct feed *feed)
{
    struct snapshot *snapshot = channel_snapshot(feed->request->channel, NULL);
    start_from(feed, snapshot);
    release(snapshot);
    feed->must_reset = false;
    struct revision_text revision = revision_text(feed->run, feed->previous);
    struct buffer text = { 0 };
    TEXT_ADD(&text, "event: reset\nid: ", revision.text, "\ndata: {\"revision\":\"", revision.text,
             "\"}\n\n");
    return buffer_share(&text);
}

static bool have_same_keys(const struct map *a, const struct map *b)
{
    MAP_EACH (entry, a)
        if (!map_find(b, entry->key))
            return false;
    return map_count(a) == map_count(b);
}

/* NULL if the event does not concern the feed. No two events have one revision. */
static struct buffer *change_text(struct feed *feed, const struct event *event)
{
    struct last_change *last = feed->last;
    feed->cursor = event->revision;
    if (!event_concerns(event, feed->only))
        return NULL;
    if (!last->text || last->revision != event->revision || last->previous != feed->previous ||
        !have_same_keys(last->only, feed->only)) {
        struct buffer text = { 0 };
        TEXT_ADD(&text, "event: change\nid: ", revision_text(feed->run, event->revision).text,
                 "\ndata: ");
        event_write(&text, event, feed->run, feed->previous, feed->only);
        TEXT_ADD(&text, "\n\n");
        release(last->text);
        last->text = buffer_share(&text);
        last->revision = event->revision;
        last->previous = feed->previous;
        map_assign(&last->only, feed->only);
    }
    feed->previous = event->revision;
    return retain(last->text);
}

/* NULL if there is nothing to send, in which case the request's waiter will be woken. */
static struct buffer *next_text(struct feed *feed)
{
    struct request *request = feed->request;
    struct buffer *text = feed->must_reset ? reset_text(feed) : NULL;
    while (!text) {
        struct event *event;
        switch (channel_next(request->channel, feed->cursor, &request->waiter, &event)) {
        case CHANNEL_EVENT:
            text = change_text(feed, event);
            release(event);
            break;
        case CHANNEL_LOST:
            return reset_text(feed);
        case CHANNEL_QUIET:
            if (clock_steady() < feed->heartbeat_at)
                return NULL;
            feed->heartbeat_at = clock_steady() + HEARTBEAT;
            /* A change can be large, and the next may be hours away. */
            last_change_clear(feed->last);
            return comment_text("");
        }
    }
    return text;
}

size_t feed_read(struct feed *feed, char *out, size_t room)
{
    if (!feed->text)
        feed->text = next_text(feed);
    if (!feed->text)
        return 0;
    size_t size = MIN(room, feed->text->size - feed->position);
    memcpy(out, feed->text->data + feed->position, size);
    feed->position += size;
    if (feed->position == feed->text->size) {
        release(feed->text);
        feed->text = NULL;
        feed->position = 0;
    }
    return size;
}

int64_t feed_deadline(const struct feed *feed)
{
    return feed->heartbeat_at;
}

uint64_t feed_revision(const struct feed *feed)
{
    return feed->previous;
}
