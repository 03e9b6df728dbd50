#include "http/feed.h"

#include <errno.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <stdlib.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/eventfd.h>
#include <unistd.h>
#include <utlist.h>

#include "base/clock.h"
#include "publish/text.h"

/* A peer that vanishes without closing is found only by writing to it. */
#define HEARTBEAT (15 * SECOND)
enum { EVENTS_AT_ONCE = 64 };

struct feeder {
    pthread_mutex_t lock;
    struct feed *feeds, *due;
    bool is_stopping;
    int epoll_fd, bell_fd;
    pthread_t thread;

    /* The thread's own: the text that it made last, which the next feed most likely needs too. */
    struct {
        struct buffer *text;
        uint64_t revision, previous;
        struct map *only;
    } last;
};

/* Called with the lock. */
static void make_due(struct feed *feed)
{
    if (!feed->is_due)
        DL_APPEND2(feed->feeder->due, feed, prev_due, next_due);
    feed->is_due = true;
}

/* Likewise. */
static void make_not_due(struct feed *feed)
{
    if (feed->is_due)
        DL_DELETE2(feed->feeder->due, feed, prev_due, next_due);
    feed->is_due = false;
}

static void wake_feed(struct waiter *waiter)
{
    struct feed *feed = (struct feed *)waiter;
    struct feeder *feeder = feed->feeder;
    pthread_mutex_lock(&feeder->lock);
    bool is_first = !feeder->due;
    make_due(feed);
    pthread_mutex_unlock(&feeder->lock);
    if (is_first)
        eventfd_write(feeder->bell_fd, 1);
}

static void start_from(struct feed *feed, const struct snapshot *snapshot)
{
    feed->cursor = snapshot->revision;
    feed->previous = snapshot_revision(snapshot, feed->only);
}

void feed_open(struct feed *feed, struct request *request, const char *since)
{
    *feed = (struct feed){ .waiter.wake = wake_feed,
                           .request = request,
                           .only = request_atlases(request),
                           .run = request->snapshot->run };
    start_from(feed, request->snapshot);
    if (!since)
        return;
    uint32_t run;
    uint64_t revision;
    if (!revision_parse(since, &run, &revision) || run != feed->run ||
        revision > engine_revision(request->server->engine).number) {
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
    struct feeder *feeder = feed->feeder;
    feed->cursor = event->revision;
    if (!event_concerns(event, feed->only))
        return NULL;
    if (!feeder->last.text || feeder->last.revision != event->revision ||
        feeder->last.previous != feed->previous || !have_same_keys(feeder->last.only, feed->only)) {
        struct buffer text = { 0 };
        TEXT_ADD(&text, "event: change\nid: ", revision_text(feed->run, event->revision).text,
                 "\ndata: ");
        event_write(&text, event, feed->run, feed->previous, feed->only);
        TEXT_ADD(&text, "\n\n");
        release(feeder->last.text);
        feeder->last.text = buffer_share(&text);
        feeder->last.revision = event->revision;
        feeder->last.previous = feed->previous;
        map_assign(&feeder->last.only, feed->only);
    }
    feed->previous = event->revision;
    return retain(feeder->last.text);
}

/* False if there is nothing to send, in which case the feed's waiter will be woken. */
static bool advance(struct feed *feed)
{
    struct event *event;
    enum channel_news news = feed->must_reset ? CHANNEL_LOST
                                              : channel_next(feed->request->channel, feed->cursor,
                                                             &feed->waiter, &event);
    if (news == CHANNEL_LOST) {
        feed->text = reset_text(feed);
    } else if (news == CHANNEL_EVENT) {
        feed->text = change_text(feed, event);
        release(event);
    } else if (feed->owes_heartbeat) {
        struct buffer comment = { 0 };
        TEXT_ADD(&comment, ":\n\n");
        feed->text = buffer_share(&comment);
        feed->owes_heartbeat = false;
    } else {
        return false;
    }
    return true;
}

/* The connection's thread may free the feed as soon as it is resumed. */
static void end(struct feed *feed)
{
    struct feeder *feeder = feed->feeder;
    waiter_cancel(&feed->waiter);
    epoll_ctl(feeder->epoll_fd, EPOLL_CTL_DEL, feed->request->socket, NULL);
    pthread_mutex_lock(&feeder->lock);
    make_not_due(feed);
    DL_DELETE(feeder->feeds, feed);
    pthread_mutex_unlock(&feeder->lock);
    MHD_resume_connection(feed->request->connection);
}

/* Until there is no more to send, or the socket is full, when epoll will tell of room. */
static void pump(struct feed *feed)
{
    while (feed->text || advance(feed)) {
        if (!feed->text)
            continue;
        ssize_t size = send(feed->request->socket, feed->text->data + feed->sent,
                            feed->text->size - feed->sent, MSG_DONTWAIT | MSG_NOSIGNAL);
        if (size < 0) {
            if (errno != EAGAIN)
                end(feed);
            return;
        }
        feed->sent += size;
        if (feed->sent == feed->text->size) {
            release(feed->text);
            feed->text = NULL;
            feed->sent = 0;
        }
    }
}

static struct feed *next_due(struct feeder *feeder)
{
    pthread_mutex_lock(&feeder->lock);
    struct feed *feed = feeder->due;
    if (feed)
        make_not_due(feed);
    pthread_mutex_unlock(&feeder->lock);
    return feed;
}

static void watch_sockets(struct feeder *feeder, int64_t deadline)
{
    struct epoll_event events[EVENTS_AT_ONCE];
    int64_t left = MAX(deadline - clock_steady(), 0) / MILLISECOND + 1;
    int count =
        epoll_wait(feeder->epoll_fd, events, EVENTS_AT_ONCE, deadline == NEVER ? -1 : (int)left);
    for (int i = 0; i < count; i++) {
        struct feed *feed = events[i].data.ptr;
        if (feed && events[i].events == EPOLLOUT)
            pump(feed);
        else if (feed)
            end(feed);
    }
}

/* Called with the lock. Gives the time of the next. */
static int64_t beat(struct feeder *feeder, int64_t due_at)
{
    int64_t now = clock_steady();
    for (struct feed *feed = due_at <= now ? feeder->feeds : NULL; feed; feed = feed->next) {
        feed->owes_heartbeat = true;
        make_due(feed);
    }
    if (!feeder->feeds)
        return NEVER;
    return due_at <= now || due_at == NEVER ? now + HEARTBEAT : due_at;
}

static void *run_feeder(void *argument)
{
    struct feeder *feeder = argument;
    int64_t next_beat = NEVER;
    for (bool is_stopping = false; !is_stopping;) {
        watch_sockets(feeder, next_beat);
        pthread_mutex_lock(&feeder->lock);
        next_beat = beat(feeder, next_beat);
        is_stopping = feeder->is_stopping;
        pthread_mutex_unlock(&feeder->lock);
        for (struct feed *feed; (feed = next_due(feeder));)
            pump(feed);
        /* An event can be large, and the next may be hours away. */
        release(feeder->last.text);
        feeder->last.text = NULL;
    }
    while (feeder->feeds)
        end(feeder->feeds);
    return NULL;
}

struct feeder *feeder_start(struct error *err)
{
    struct feeder *feeder = xcalloc(1, sizeof *feeder);
    pthread_mutex_init(&feeder->lock, NULL);
    feeder->epoll_fd = epoll_create1(EPOLL_CLOEXEC);
    feeder->bell_fd = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
    /* Each write is an edge, so the bell need never be read. */
    struct epoll_event bell = { EPOLLIN | EPOLLET, { .ptr = NULL } };
    int code = epoll_ctl(feeder->epoll_fd, EPOLL_CTL_ADD, feeder->bell_fd, &bell) < 0
                   ? errno
                   : pthread_create(&feeder->thread, NULL, run_feeder, feeder);
    if (!code)
        return feeder;
    error_set(err, code, "cannot start the HTTP server");
    feeder_free(feeder);
    return NULL;
}

void feeder_stop(struct feeder *feeder)
{
    pthread_mutex_lock(&feeder->lock);
    feeder->is_stopping = true;
    pthread_mutex_unlock(&feeder->lock);
    eventfd_write(feeder->bell_fd, 1);
    pthread_join(feeder->thread, NULL);
}

void feeder_free(struct feeder *feeder)
{
    close(feeder->epoll_fd);
    close(feeder->bell_fd);
    release(feeder->last.only);
    pthread_mutex_destroy(&feeder->lock);
    free(feeder);
}

bool feeder_take(struct feeder *feeder, struct feed *feed)
{
    if (feed->feeder)
        return false;
    feed->feeder = feeder;
    int socket = feed->request->socket;
    setsockopt(socket, IPPROTO_TCP, TCP_NODELAY, &(int){ 1 }, sizeof(int));
    /* Its first edge starts the feed, which cannot end while we hold the lock. */
    struct epoll_event edges = { EPOLLOUT | EPOLLRDHUP | EPOLLET, { .ptr = feed } };
    pthread_mutex_lock(&feeder->lock);
    bool is_taken =
        !feeder->is_stopping && epoll_ctl(feeder->epoll_fd, EPOLL_CTL_ADD, socket, &edges) == 0;
    if (is_taken) {
        MHD_suspend_connection(feed->request->connection);
        DL_APPEND(feeder->feeds, feed);
    }
    pthread_mutex_unlock(&feeder->lock);
    return is_taken;
}
