#include "tests/system/client_script.h"

#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>
#include <zstd.h>

enum { MAX_REQUESTS = 64 };

static int listener;
static struct {
    int fd;
    char path[128]; /* Emptied when the test takes it. */
} requests[MAX_REQUESTS];
static int request_count;

int stream;
struct game *game;
struct atlasd_sprite *sprite_a, *sprite_b;

void await_readable(int fd, const char *what)
{
    ck_assert_msg(poll(&(struct pollfd){ .fd = fd, .events = POLLIN }, 1, GAME_PATIENCE_MS) == 1,
                  "waited in vain for %s", what);
}

int expect(const char *path)
{
    for (int i = 0;; i++) {
        if (i == request_count) {
            ck_assert_int_lt(request_count++, MAX_REQUESTS);
            await_readable(listener, path);
            char head[1024] = "";
            requests[i].fd = accept(listener, NULL, NULL);
            if (read(requests[i].fd, head, sizeof head - 1) > 0)
                sscanf(head, "GET %127[^ &]", requests[i].path);
        }
        if (strcmp(requests[i].path, path) == 0) {
            requests[i].path[0] = '\0';
            return requests[i].fd;
        }
    }
}

void say(int fd, const char *text)
{
    send(fd, text, strlen(text), MSG_NOSIGNAL);
}

void answer_with_length(const char *path, int status, struct blob body, size_t length)
{
    int fd = expect(path);
    say(fd, text_of("HTTP/1.1 %d -\r\nConnection: close\r\nContent-Length: %zu\r\n\r\n", status,
                    length));
    send(fd, body.data, body.size, MSG_NOSIGNAL);
    close(fd);
}

void answer(const char *path, struct blob body)
{
    answer_with_length(path, 200, body, body.size);
}

struct blob quoted(const char *script)
{
    char *text = text_of("%s", script);
    for (char *quote = text; (quote = strchr(quote, '\''));)
        *quote = '"';
    return (struct blob){ text, strlen(text) };
}

struct picture art(uint64_t seed)
{
    return picture_draw(seed, SIDE, SIDE, 0);
}

struct blob raw_of(struct picture picture)
{
    size_t size = (size_t)4 * picture.width * picture.height;
    char *data = keep(malloc(ZSTD_compressBound(size)));
    return (struct blob){ data,
                          ZSTD_compress(data, ZSTD_compressBound(size), picture.pixels, size, 1) };
}

void serve_manifest(const char *revision, const char *page_a, const char *page_b)
{
    answer(MANIFEST, quoted(text_of("{'revision':'%s','atlases':{'x':{'pages':[%s,%s],"
                                    "'frames':{'a':%s,'b':%s}}}}",
                                    revision, page_a, page_b, FRAME("0", ALL), FRAME("1", ALL))));
    stream = expect(text_of("/v1/p/full/events?since=%s", revision));
    say(stream, "HTTP/1.1 200 OK\r\nContent-Type: text/event-stream\r\n\r\n: hello\n\n");
}

void send_change(int number, const char *atlas)
{
    say(stream, quoted(text_of("event: change\ndata: {'revision':'r-%d','previous':'r-%d',"
                               "'atlases':{'x':%s}}\n\n",
                               number, number - 1, atlas))
                    .data);
}

void await_revision(const char *revision)
{
    while (!atlasd_revision(game->client) || strcmp(atlasd_revision(game->client), revision) != 0)
        game_step(game);
}

void open_game(void)
{
    int port;
    listener = listen_on_loopback(0, &port);
    const char *url = text_of("http://127.0.0.1:%d/", port);
    /* Through a proxy, even this one, a request would name its host, and none would be expected. */
    setenv("http_proxy", url, 1);
    unsetenv("no_proxy");
    unsetenv("NO_PROXY");
    game = game_open(url, NULL);
    struct atlasd_atlas *atlas = atlasd_load(game->client, "x");
    sprite_a = atlasd_lookup(atlas, "a");
    sprite_b = atlasd_lookup(atlas, "b");
}

void serve_pages(void)
{
    answer("/a1", raw_of(art(1)));
    answer("/b1", raw_of(art(2)));
    while (game->texture_count < 2)
        game_step(game);
}

void start(void)
{
    open_game();
    serve_manifest("r-1", PAGE("/a1"), PAGE("/b1"));
    serve_pages();
}
