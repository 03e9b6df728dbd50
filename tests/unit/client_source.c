#include "tests/unit/client_source.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <zstd.h>

#include "client/game/game.h"
#include "client/io/http.h"
#include "client/net/session.h"
#include "tests/system/client_clock.h"

/* Enough for a failure, the recovery from it and the next request. */
enum { TURNS = 4 };

struct atlasd_client *client;
int texture_count;

static struct backlog waiting;
static struct atlasd_atlas *hero_atlas;

static void start(struct transport *transport, struct request *request)
{
    (void)transport;
    atlasd_backlog_add(&waiting, request);
}

static void cancel(struct transport *transport, struct request *request)
{
    (void)transport;
    atlasd_backlog_remove(&waiting, request);
}

static void cancel_all(struct transport *transport)
{
    (void)transport;
    waiting = (struct backlog){ 0 };
}

static void do_not_wait(struct transport *transport, int timeout_ms)
{
    (void)transport, (void)timeout_ms;
}

static void do_nothing(struct transport *transport)
{
    (void)transport;
}

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the linker's names. */
__typeof__(atlasd_http_open) __wrap_atlasd_http_open;
__typeof__(atlasd_thread_start) __wrap_atlasd_thread_start;
__typeof__(atlasd_thread_join) __wrap_atlasd_thread_join;

struct transport *__wrap_atlasd_http_open(const char *url, struct atlasd_error *error)
{
    static struct transport source = { start,       cancel,     cancel_all,
                                       do_not_wait, do_nothing, do_nothing };
    if (!strstr(url, "refused"))
        return &source;
    atlasd_error_set(error, "it is refused");
    return NULL;
}

bool __wrap_atlasd_thread_start(struct thread *thread, void (*run)(void *), void *context)
{
    (void)thread, (void)run, (void)context;
    return true;
}

void __wrap_atlasd_thread_join(struct thread *thread)
{
    (void)thread;
}
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */

static void update_texture(void *user, void *texture, const struct atlasd_texels *texels)
{
    (void)user;
    const uint8_t *colour = texels->levels[0].data, *alpha = texels->levels[0].alpha;
    *(struct uploaded *)texture = (struct uploaded){ { colour[0], alpha ? alpha[0] : -1 } };
}

static void *create_texture(void *user, const struct atlasd_page *page,
                            const struct atlasd_texels *texels)
{
    (void)page;
    struct uploaded *texture = malloc(sizeof *texture);
    ck_assert_ptr_nonnull(texture);
    update_texture(user, texture, texels);
    texture_count++;
    return texture;
}

static void destroy_texture(void *user, void *texture)
{
    (void)user;
    texture_count--;
    free(texture);
}

void open_client(void)
{
    unsetenv("ATLASD_URL");
    unsetenv("ATLASD_PROFILE");
    client_clock_stop();
    client = atlasd_open(&(struct atlasd_options){ .create_gpu_texture = create_texture,
                                                   .update_gpu_texture = update_texture,
                                                   .destroy_texture = destroy_texture },
                         NULL);
    ck_assert_ptr_nonnull(client);
    hero_atlas = atlasd_load(client, "hero");
    run_client();
}

void close_client(void)
{
    atlasd_close(client);
    ck_assert_int_eq(texture_count, 0);
}

void run_client(void)
{
    for (int turn = 0; turn < TURNS; turn++) {
        ck_assert(atlasd_session_turn(client->session));
        atlasd_poll(client);
    }
}

void pass_time(int milliseconds)
{
    client_clock_advance(client, milliseconds);
    run_client();
}

const struct request *asked_for(const char *path)
{
    const struct request *request = waiting.first;
    while (request && strncmp(request->path, path, strlen(path)) != 0)
        request = request->next;
    return request;
}

static const struct request *must_be_asked_for(const char *path)
{
    const struct request *request = asked_for(path);
    ck_assert_msg(request, "%s is not asked for; trouble: %s", path, client->trouble.message);
    return request;
}

void reply_to(const char *path, struct reply reply)
{
    const struct request *request = must_be_asked_for(path);
    atlasd_backlog_remove(&waiting, request);
    request->finished(request->context, &reply);
    run_client();
}

static size_t put_quotes(char *text)
{
    for (char *quote = text; (quote = strchr(quote, '\''));)
        *quote = '"';
    return strlen(text);
}

void give_manifest(int revision, const char *hero)
{
    char text[2048];
    snprintf(text, sizeof text, "{'revision':'r-%d','atlases':{'hero':{%s}}}", revision, hero);
    reply_to(MANIFEST, (struct reply){ .body = text, .size = put_quotes(text) });
}

void give_change(int revision, const char *hero)
{
    char text[2048];
    snprintf(
        text, sizeof text,
        "event: change\ndata: {'revision':'r-%d','previous':'r-%d','atlases':{'hero':{%s}}}\n\n",
        revision, revision - 1, hero);
    const struct request *events = must_be_asked_for("/v1/p/full/events");
    events->received(events->context, text, put_quotes(text));
    run_client();
}

void give_texels(const char *path, size_t size, int value)
{
    char texels[PAGE_BYTES], frame[2 * PAGE_BYTES];
    ck_assert_uint_le(size, sizeof texels);
    size = ZSTD_compress(frame, sizeof frame, memset(texels, value, size), size, 1);
    reply_to(path, (struct reply){ .body = frame, .size = size });
}

struct atlasd_sprite *sprite_named(const char *name)
{
    return atlasd_lookup(hero_atlas, name);
}

const struct uploaded *texture_of(const char *name)
{
    struct atlasd_frame frame;
    atlasd_sprite_frame(sprite_named(name), &frame);
    return frame.texture;
}
