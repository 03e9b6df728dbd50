/* What the client reads of URLs, replies and event streams. The first byte of a reply or stream
 * chooses the size of the pieces in which it arrives, which must change nothing. */
#include <string.h>

#include "client/io/events.h"
#include "client/io/http_parser.h"
#include "client/io/proxy.h"
#include "client/io/request_head.h"
#include "tests/fuzz/fuzz.h"

/* Whatever the URLs, each line break starts a header of our own. */
static void check_head(const struct url *url, const char *path)
{
    struct text target = { 0 }, head = { 0 };
    if (atlasd_text_add(&target, url->base.data) &&
        atlasd_url_add_path(&target, path, strlen(path)) == URL_GOOD &&
        atlasd_request_head(&head, false, target.data, url, url)) {
        int breaks = 0;
        for (size_t i = 0; i < head.size; i++)
            breaks += head.data[i] == '\r' || head.data[i] == '\n' || head.data[i] == '\0';
        REQUIRE(breaks == 2 * (5 + (url->token.size || url->login.size) + (url->login.size > 0)));
    }
    atlasd_text_free(&target);
    atlasd_text_free(&head);
}

/* A URL, a path and a no_proxy list, with "|" between. */
void fuzz_urls(struct bytes input)
{
    struct buffer text = copy_of(take_until(&input, "|")), path = copy_of(take_until(&input, "|"));
    struct buffer list = copy_of(input);
    struct url url, again = { 0 };
    if (atlasd_url_parse(&url, (char *)text.data) == URL_GOOD) {
        /* What messages show, and libcurl is given, names the same server and holds no secret. */
        REQUIRE(atlasd_url_parse(&again, url.base.data) == URL_GOOD);
        REQUIRE(strcmp(again.host.data, url.host.data) == 0 && again.port == url.port);
        REQUIRE(!again.token.size && !again.login.size);
        REQUIRE(atlasd_url_is_loopback(&again) == atlasd_url_is_loopback(&url));
        atlasd_proxy_is_waived((char *)list.data, url.host.data);
        check_head(&url, (char *)path.data);
    }
    atlasd_url_free(&url);
    atlasd_url_free(&again);
    buffer_free(&text);
    buffer_free(&path);
    buffer_free(&list);
}

static void note_event(void *story, const char *name, const char *data, size_t size)
{
    put_text(story, name);
    put(story, data, size);
    put_text(story, "\n");
}

struct listener {
    struct buffer body, events;
    struct event_parser parser;
};

static const char *take_body(void *context, int status, const char *data, size_t size)
{
    struct listener *listener = context;
    REQUIRE(status >= 200 && status <= 999 && size > 0);
    put(&listener->body, data, size);
    return atlasd_events_feed(&listener->parser, data, size, note_event, &listener->events);
}

/* All that comes of a reply whose body is taken for an event stream. */
static struct buffer story_of(struct bytes reply, size_t piece)
{
    struct listener listener = { 0 };
    struct reply_parser parser = { 0 };
    const char *wrong = NULL;
    for (size_t at = 0; !wrong && at < reply.size; at += piece)
        wrong = atlasd_reply_parser_feed(&parser, (const char *)reply.data + at,
                                         reply.size - at < piece ? reply.size - at : piece,
                                         take_body, &listener);
    REQUIRE(listener.body.size <= reply.size);
    put_text(&listener.events, !wrong && parser.is_last ? "last" : "");
    wrong = wrong ? wrong : atlasd_reply_parser_end(&parser);
    put_text(&listener.events, wrong ? wrong : "whole");
    put(&listener.body, listener.events.data, listener.events.size);
    buffer_free(&listener.events);
    atlasd_events_reset(&listener.parser);
    atlasd_text_free(&parser.line);
    return listener.body;
}

void fuzz_http(struct bytes input)
{
    size_t piece = 1 + take_byte(&input) % 16;
    struct buffer whole = story_of(input, input.size), pieced = story_of(input, piece);
    REQUIRE(whole.size == pieced.size && memcmp(whole.data, pieced.data, whole.size) == 0);
    buffer_free(&whole);
    buffer_free(&pieced);
}
