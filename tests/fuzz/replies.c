/* The whole client against a script of replies, with no socket and no second thread: the session's
 * loop runs here, and the game takes its turn whenever that waits for the network.
 *
 * The first line has `w` for a built folder on the web, and `d` for a device. Each step follows a
 * line break and a `%`, and is a letter and its text:
 *     a TEXT   answers the oldest request      o   answers every request for an object, aptly
 *     e TEXT   arrives on the event stream     f   fails the oldest request
 *     g TEXT   the game acts (game_act)        x   says that its object has expired */
#include <stdlib.h>
#include <string.h>

#include "client/decode/texels.h"
#include "client/game/game.h"
#include "client/io/http.h"
#include "client/io/routes.h"
#include "client/net/session.h"
#include "tests/fuzz/fuzz.h"
#include "tests/fuzz/game.h"

#define STEP_MARK "\n%"

/* GNUmakefile wraps these. */
__typeof__(atlasd_thread_start) __wrap_atlasd_thread_start;
__typeof__(atlasd_thread_join) __wrap_atlasd_thread_join;
__typeof__(atlasd_texels_decode) __real_atlasd_texels_decode, __wrap_atlasd_texels_decode;

static struct {
    struct bytes script;
    struct atlasd_client *client;
    struct backlog waiting;
    struct request *stream;
} stage;

static const char apt_body[256];

/* The session's thread only seems to start, and workers find that there is none to be had. */
bool __wrap_atlasd_thread_start(struct thread *thread, void (*loop)(void *), void *context)
{
    (void)thread, (void)loop, (void)context;
    return !stage.client;
}

void __wrap_atlasd_thread_join(struct thread *thread)
{
    (void)thread;
}

/* An apt body stands for good texels of any shape. The real ones have a target of their own. */
const char *__wrap_atlasd_texels_decode(struct decoder *decoder, const char *path, const void *data,
                                        size_t size, const struct shape *shape, void *pixels)
{
    bool is_apt = size > 0 && size <= sizeof apt_body && memcmp(data, apt_body, size) == 0;
    return is_apt ? NULL : __real_atlasd_texels_decode(decoder, path, data, size, shape, pixels);
}

static void answer(struct reply reply)
{
    struct request *request = atlasd_backlog_take(&stage.waiting);
    if (request && reply.size > request->limit)
        atlasd_request_fail(request, "it is too long");
    else if (request)
        request->finished(request->context, &reply);
}

static void answer_objects(void)
{
    const struct request *next;
    while ((next = stage.waiting.first) && atlasd_route_kind(next->path) == ROUTE_OBJECT)
        answer((struct reply){ .body = apt_body,
                               .size =
                                   next->limit < sizeof apt_body ? next->limit : sizeof apt_body });
}

static void play(char kind, const char *text, size_t size)
{
    if (kind == 'a')
        answer((struct reply){ .body = text, .size = size });
    else if (kind == 'o')
        answer_objects();
    else if (kind == 'f' || kind == 'x')
        answer((struct reply){ .trouble = "it failed", .expired = kind == 'x' });
    else if (kind == 'e' && stage.stream)
        stage.stream->received(stage.stream->context, text, size);
    for (size_t i = 0; kind == 'g' && i < size && i < 8; i++)
        game_act(stage.client, text[i]);
}

static void run(struct transport *transport, int timeout_ms)
{
    (void)transport, (void)timeout_ms;
    game_draw(stage.client);
    if (!stage.script.size) {
        atlasd_mailbox_close(&stage.client->mailbox);
        return;
    }
    struct bytes step = take_until(&stage.script, STEP_MARK);
    char kind = (char)take_byte(&step);
    take_byte(&step);
    char *text = memcpy(xcalloc(step.size, 1), step.data, step.size);
    play(kind, text, step.size);
    free(text);
}

static void start(struct transport *transport, struct request *request)
{
    (void)transport;
    if (request->received)
        stage.stream = request;
    else if (!request->is_post)
        atlasd_backlog_add(&stage.waiting, request);
}

static void cancel(struct transport *transport, struct request *request)
{
    (void)transport;
    atlasd_backlog_remove(&stage.waiting, request);
    if (request == stage.stream)
        stage.stream = NULL;
}

static void cancel_all(struct transport *transport)
{
    (void)transport;
    stage.waiting = (struct backlog){ 0 };
    stage.stream = NULL;
}

static void do_nothing(struct transport *transport)
{
    (void)transport;
}

/* In the place of client/io/http.c. */
struct transport *atlasd_http_open(const char *url, struct atlasd_error *error)
{
    (void)url, (void)error;
    static struct transport scripted = { start, cancel, cancel_all, run, do_nothing, do_nothing };
    return &scripted;
}

void fuzz_replies(struct bytes input)
{
    struct bytes flags = take_until(&input, STEP_MARK);
    bool is_built = memchr(flags.data, 'w', flags.size);
    unsetenv("ATLASD_URL");
    unsetenv("ATLASD_PROFILE");
    stage.script = input;
    stage.client = game_open(is_built ? "http://localhost/index.json" : "http://localhost",
                             memchr(flags.data, 'd', flags.size));
    while (atlasd_session_turn(stage.client->session))
        continue;
    atlasd_close(stage.client);
    stage.client = NULL;
}
