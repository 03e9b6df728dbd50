/* The limits on connections, and clients that stall. Under this descriptor limit they are small. */
#include <errno.h>
#include <netinet/in.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <unistd.h>

#include "tests/support/expect.h"

enum { DESCRIPTORS = 256, MAX_OPEN = 100, MAX_STREAMS = 50, MAX_BUSY = 25, PATIENCE = 2000 };
#define GET(path) "GET " path " HTTP/1.1\r\nHost: localhost\r\n\r\n"
#define POST "POST /v1/report HTTP/1.1\r\nHost: localhost\r\n"

static struct daemon *atlasd;

static void start(void)
{
    ck_assert_int_eq(setrlimit(RLIMIT_NOFILE, &(struct rlimit){ DESCRIPTORS, DESCRIPTORS }), 0);
    save_sprite("art/hero/a.png", 1, 24, 20);
    atlasd = daemon_start("art");
    daemon_manifest(atlasd, "full");
}

/* With little room to receive, so that not reading soon stalls the daemon's side. */
static int connect_and_send(const char *text)
{
    int fd = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    setsockopt(fd, SOL_SOCKET, SO_RCVBUF, &(int){ 4096 }, sizeof(int));
    setsockopt(fd, SOL_SOCKET, SO_RCVTIMEO, &(struct timeval){ .tv_sec = 30 },
               sizeof(struct timeval));
    const struct sockaddr_in address = { .sin_family = AF_INET,
                                         .sin_port = htons(atlasd->port),
                                         .sin_addr.s_addr = htonl(INADDR_LOOPBACK) };
    ck_assert_int_eq(connect(fd, (const struct sockaddr *)&address, sizeof address), 0);
    send(fd, text, strlen(text), MSG_NOSIGNAL);
    return fd;
}

/* 0 if the connection is closed instead. */
static int read_status(int fd)
{
    char line[sizeof "HTTP/1.1 200"] = "";
    ssize_t size = recv(fd, line, sizeof line - 1, MSG_WAITALL);
    ck_assert_msg(size >= 0 || errno == ECONNRESET, "no answer came");
    return (int)strtol(line + strlen("HTTP/1.1 "), NULL, 10);
}

static void await_admission(const char *request)
{
    for (int asked = 0, status = 0; status != 200; asked++) {
        ck_assert_msg(asked < PATIENCE, "it is never let in");
        int fd = connect_and_send(request);
        status = read_status(fd);
        close(fd);
        usleep(10000);
    }
}

static void assert_refused(const char *path, const char *code, int limit)
{
    struct response response = http_get(atlasd, path);
    ck_assert_int_eq(response.status, 503);
    assert_contains(response.body.data, code);
    assert_contains(response.body.data, text_of("no more than %d ", limit));
    ck_assert_ptr_nonnull(response_header(&response, "Retry-After"));
}

START_TEST(streams_past_the_limit_are_refused_and_downloads_go_on)
{
    start();
    int last = -1;
    for (int i = 0; i < MAX_STREAMS; i++) {
        last = connect_and_send(GET("/v1/p/full/events"));
        ck_assert_int_eq(read_status(last), 200);
    }
    assert_refused("/v1/p/full/events", "too_many_streams", MAX_STREAMS);
    assert_served(atlasd, "hero/a.png", save_sprite("art/hero/a.png", 2, 24, 20));
    close(last);
    await_admission(GET("/v1/p/full/events"));
}
END_TEST

START_TEST(downloads_that_are_never_read_delay_nobody_and_have_a_limit)
{
    must_run("mkdir art && truncate -s 16M art/film.mp4");
    start();
    struct events *events = events_open(atlasd, "/v1/p/full/events", NULL);
    int last = -1;
    for (int i = 0; i < MAX_BUSY; i++) {
        /* The request before may not have been counted out yet. */
        for (int status = 0; status != 200; status = read_status(last)) {
            if (status)
                close(last);
            last = connect_and_send(GET("/v1/p/full/files/film.mp4"));
        }
        if (i == MAX_BUSY - 3)
            assert_served(atlasd, "hero/a.png", picture_draw(1, 24, 20, 2));
    }
    assert_refused("/v1/status", "too_many_requests", MAX_BUSY);
    save_sprite("art/hero/a.png", 2, 24, 20);
    ck_assert_str_eq(events_next(events).name, "change");
    close(last);
    await_admission(GET("/v1/status"));
    events_close(events);
}
END_TEST

static const char *const stalls[] = {
    "",
    "GET /v1/sta",
    "GET /v1/status HTTP/1.1\r\nHost: loc",
    POST "Content-Length: 9\r\n\r\nhalf",
};

START_TEST(clients_that_never_finish_a_request_give_way_to_those_that_do)
{
    start();
    struct events *events = events_open(atlasd, "/v1/p/full/events", NULL);
    int first = connect_and_send(stalls[_i]);
    for (int i = 0; i < 2 * MAX_OPEN; i++)
        connect_and_send(stalls[_i]);
    ck_assert_int_eq(read_status(first), 0);
    assert_served(atlasd, "hero/a.png", save_sprite("art/hero/a.png", 2, 24, 20));
    ck_assert_str_eq(events_next(events).name, "change");
    events_close(events);
}
END_TEST

START_TEST(a_small_body_is_skipped_and_a_large_one_is_refused_unread)
{
    start();
    ck_assert_int_eq(read_status(connect_and_send(POST "Content-Length: 2\r\n\r\n{}")), 400);
    ck_assert_int_eq(read_status(connect_and_send(POST "Content-Length: 9999999999\r\n\r\n")), 413);
    const char *chunked =
        text_of(POST "Transfer-Encoding: chunked\r\n\r\n11000\r\n%*s\r\n0\r\n\r\n", 0x11000, "");
    ck_assert_int_eq(read_status(connect_and_send(chunked)), 0);
    ck_assert_int_eq(http_get(atlasd, "/v1/status").status, 200);
}
END_TEST

START_TEST(manifests_stay_right_when_more_are_asked_for_than_are_cached)
{
    save_sprite("art/a/a.png", 2, 8, 8);
    save_sprite("art/a,b/a.png", 3, 8, 8);
    start();
    const char *list = "a,b";
    for (int i = 0; i < 300; i++) {
        list = text_of("%s,a", list);
        json_t *manifest = http_json(atlasd, text_of("/v1/p/full/manifest?atlases=%s", list));
        ck_assert_str_eq(frame_names(manifest), "a,b/a.png a/a.png");
    }
    ck_assert_uint_eq(json_object_size(json_at(daemon_manifest(atlasd, "full"), "atlases")), 3);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, clients_that_never_finish_a_request_give_way_to_those_that_do, 0,
                        COUNT_OF(stalls));
    tcase_add_test(tests, streams_past_the_limit_are_refused_and_downloads_go_on);
    tcase_add_test(tests, downloads_that_are_never_read_delay_nobody_and_have_a_limit);
    tcase_add_test(tests, a_small_body_is_skipped_and_a_large_one_is_refused_unread);
    tcase_add_test(tests, manifests_stay_right_when_more_are_asked_for_than_are_cached);
}
