#include "http/streams.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>
#include <utlist.h>

#include "base/clock.h"
#include "http/connections.h"
#include "http/feed.h"
#include "http/lag.h"
#include "http/reply.h"
#include "os/lock.h"
#include "os/socket.h"

#define EVENT_TYPE "text/event-stream"
enum { PIECE_SIZE = 8 << 10, MAX_NAME = 100, MAX_ID = 64, MAX_DIGITS = 12 };

struct stream {
    struct streams *streams;
    struct feed feed;
    char address[HOST_TEXT_SIZE];
    char profile[PROFILE_TEXT_SIZE];
    char name[MAX_NAME + 1], client[MAX_ID + 1];
    struct revision_text
        applied; /* Empty until it is reported. Under the lock, as are the next two. */
    json_int_t apply_us;
    struct lag lag; /* Only the HTTP thread changes it. */
    struct stream *prev, *next;
};

struct streams {
    struct last_change last_change;
    struct lock lock;
    struct stream *list;
};

struct streams *streams_new(void)
{
    struct streams *streams = xcalloc(1, sizeof *streams);
    lock_init(&streams->lock, RANK_STREAMS);
    return streams;
}

void streams_free(struct streams *streams)
{
    assert(!streams->list);
    lock_destroy(&streams->lock);
    free(streams);
}

static json_t *describe_client(const struct stream *stream)
{
    json_t *client = json_pack("{so ss ss}", "name", describe_text(stream->name), "address",
                               stream->address, "profile", stream->profile);
    if (stream->applied.text[0])
        json_object_update_new(client, json_pack("{ss sI}", "revision", stream->applied.text,
                                                 "apply_us", stream->apply_us));
    if (stream->lag.count)
        json_object_update_new(
            client, json_pack("{sI sI}", "behind", (json_int_t)stream->lag.count, "behind_us",
                              (json_int_t)((clock_steady() - stream->lag.sent[0].at) / 1000)));
    return client;
}

json_t *streams_describe(struct streams *streams)
{
    json_t *clients = json_array();
    struct stream *stream;
    lock_take(&streams->lock);
    DL_FOREACH (streams->list, stream)
        json_array_append_new(clients, describe_client(stream));
    lock_drop(&streams->lock);
    return clients;
}

size_t streams_count(struct streams *streams)
{
    size_t count;
    struct stream *stream;
    lock_take(&streams->lock);
    DL_COUNT(streams->list, stream, count);
    lock_drop(&streams->lock);
    return count;
}

/* A stream with no client makes no reports, so nothing is known of its lag. */
static void note_sent(struct stream *stream)
{
    uint64_t revision = feed_revision(&stream->feed);
    if (!stream->client[0] || revision == stream->lag.latest)
        return;
    lock_take(&stream->streams->lock);
    lag_note_sent(&stream->lag, revision);
    lock_drop(&stream->streams->lock);
}

/* libmicrohttpd asks for more only once it has sent all that came before, so a client that stalls
 * has nothing queued for it. */
static ssize_t read_stream(void *context, uint64_t position, char *out, size_t room)
{
    (void)position;
    struct request *request = context;
    struct feed *feed = &request->stream->feed;
    while (!request->is_abandoned && !connections_are_stopping(request->server->connections)) {
        size_t size = feed_read(feed, out, room);
        note_sent(request->stream);
        if (size || connection_park(request, feed_deadline(feed)))
            return (ssize_t)size;
    }
    /* Told that a body without chunks has ended, libmicrohttpd 0.9.75 keeps the descriptor until
     * older connections have closed. After a write that fails, it closes it at once. */
    socket_shut(request->socket);
    *out = '\n';
    return 1;
}

static void enlist(struct stream *stream, struct MHD_Connection *connection)
{
    const struct sockaddr *peer =
        MHD_get_connection_info(connection, MHD_CONNECTION_INFO_CLIENT_ADDRESS)->client_addr;
    getnameinfo(peer, address_size((const struct sockaddr_storage *)peer), stream->address,
                sizeof stream->address, NULL, 0, NI_NUMERICHOST);

    struct streams *streams = stream->streams;
    lock_take(&streams->lock);
    DL_APPEND(streams->list, stream);
    lock_drop(&streams->lock);
}

static const char *argument_or_empty(const struct request *request, const char *name)
{
    const char *text = request_argument(request, name);
    return text ? text : "";
}

/* A long name is cut, but not inside a character of UTF-8. */
static void set_name(struct stream *stream, const char *name)
{
    size_t length = strnlen(name, MAX_NAME);
    while (length > MAX_NAME - 3 && ((unsigned char)name[length] & 0xc0) == 0x80)
        length--;
    memcpy(stream->name, name, length);
}

enum outcome route_events(struct request *request, const char *rest)
{
    (void)rest;
    const char *client = argument_or_empty(request, "client");
    if (strlen(client) > MAX_ID)
        return reply_error(request, MHD_HTTP_BAD_REQUEST, "bad_client",
                           "client must be at most %d bytes long", MAX_ID);
    /* libmicrohttpd would follow the headers of an endless reply with a last chunk. */
    if (request->is_head)
        return reply_with(request, MHD_HTTP_OK, EVENT_TYPE, response_empty());

    if (!connection_become_stream(request))
        return reply_busy(request, "too_many_streams", "event streams can be open",
                          connections_limits(request->server->connections).streams);

    struct stream *stream = request->stream = xcalloc(1, sizeof *stream);
    stream->streams = request->server->streams;
    memcpy(stream->profile, request->snapshot->profile.name, sizeof stream->profile);
    memcpy(stream->client, client, strlen(client) + 1);
    set_name(stream, argument_or_empty(request, "name"));
    /* A browser that reconnects repeats its first URL, so the header is the newer of the two. */
    const char *since = request->headers.last_event_id;
    feed_open(&stream->feed, request, since ? since : request_argument(request, "since"),
              &stream->streams->last_change);
    stream->lag.latest = feed_revision(&stream->feed);
    enlist(stream, request->connection);
    socket_send_at_once(request->socket);

    struct MHD_Response *response =
        MHD_create_response_from_callback(MHD_SIZE_UNKNOWN, PIECE_SIZE, read_stream, request, NULL);
    /* Without chunks, so that a client can read the socket line by line. */
    if (response)
        MHD_set_response_options(response, MHD_RF_HTTP_1_0_COMPATIBLE_STRICT, MHD_RO_END);
    response_add(response, MHD_HTTP_HEADER_CACHE_CONTROL, "no-store");
    return reply_with(request, MHD_HTTP_OK, EVENT_TYPE, response);
}

/* A client that has reconnected may have two streams, until the first is found dead. */
static bool record_report(struct server *server, const char *client, struct revision applied,
                          json_int_t apply_us)
{
    struct streams *streams = server->streams;
    uint32_t run = engine_revision(server->engine).run;
    bool is_known = false;
    struct stream *stream;
    lock_take(&streams->lock);
    DL_FOREACH (streams->list, stream) {
        if (strcmp(stream->client, client) != 0)
            continue;
        stream->applied = revision_text(applied.run, applied.number);
        lag_note_applied(&stream->lag, applied.run == run ? applied.number : 0);
        stream->apply_us = apply_us;
        is_known = true;
    }
    lock_drop(&streams->lock);
    return is_known;
}

enum outcome route_report(struct request *request, const char *rest)
{
    (void)rest;
    const char *client = argument_or_empty(request, "client");
    const char *time = argument_or_empty(request, "apply_us");
    size_t digits = strspn(time, "0123456789");
    uint32_t run;
    uint64_t revision;
    if (!*client || !digits || digits > MAX_DIGITS || time[digits] ||
        !revision_parse(argument_or_empty(request, "revision"), &run, &revision))
        return reply_error(request, MHD_HTTP_BAD_REQUEST, "bad_report",
                           "a report needs client, a revision as the daemon gave it, and apply_us, "
                           "a whole number of at most %d digits",
                           MAX_DIGITS);
    if (!record_report(request->server, client, (struct revision){ .run = run, .number = revision },
                       strtoll(time, NULL, 10)))
        return reply_error(request, MHD_HTTP_NOT_FOUND, "unknown_client",
                           "no open event stream has that client");
    return reply_with(request, MHD_HTTP_NO_CONTENT, "text/plain", response_empty());
}

void stream_close(struct stream *stream)
{
    if (!stream)
        return;
    lock_take(&stream->streams->lock);
    DL_DELETE(stream->streams->list, stream);
    lock_drop(&stream->streams->lock);
    feed_close(&stream->feed);
    free(stream);
}
