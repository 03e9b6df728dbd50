/* The HTTP transport against a server that the test plays, on the same thread. Names are looked up
 * by a stand-in, so nothing leaves loopback. */
#include <arpa/inet.h>
#include <fcntl.h>
#include <netdb.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <semaphore.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "client/io/http.h"
#include "tests/support/expect.h"

#define OK(body) "HTTP/1.1 200 OK\r\nContent-Length: 1\r\n\r\n" body

static int listener, port;
static struct transport *transport;
static struct request request;
static const char *outcome; /* The body or the trouble, once the request has finished. */
static sem_t lookup_began, lookup_may_end;

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the linker's names. */
__typeof__(getaddrinfo) __real_getaddrinfo, __wrap_getaddrinfo;

/* "both.test" is ::1 and 127.0.0.1. */
int __wrap_getaddrinfo(const char *name, const char *service, const struct addrinfo *hints,
                       struct addrinfo **found)
{
    (void)service;
    if (strcmp(name, "slow.test") == 0) {
        sem_post(&lookup_began);
        sem_wait(&lookup_may_end);
    }
    return strcmp(name, "both.test") == 0 ? __real_getaddrinfo(NULL, "1", hints, found)
                                          : EAI_NONAME;
}
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */

/* False if this machine lacks that family. */
static bool listen_on(int family)
{
    struct sockaddr_in v4 = { .sin_family = AF_INET, .sin_addr.s_addr = htonl(INADDR_LOOPBACK) };
    struct sockaddr_in6 v6 = { .sin6_family = AF_INET6, .sin6_addr = IN6ADDR_LOOPBACK_INIT };
    struct sockaddr *address = family == AF_INET ? (void *)&v4 : (void *)&v6;
    socklen_t size = family == AF_INET ? sizeof v4 : sizeof v6;
    listener = socket(family, SOCK_STREAM | SOCK_CLOEXEC, 0);
    bool ok = bind(listener, address, size) == 0 && listen(listener, 8) == 0 &&
              getsockname(listener, address, &size) == 0;
    port = ntohs(family == AF_INET ? v4.sin_port : v6.sin6_port);
    return ok;
}

static void open_url(const char *url)
{
    struct atlasd_error error;
    transport = atlasd_http_open(url, &error);
    ck_assert_msg(transport, "%s", error.message);
}

static void start(const char *host, const char *rest)
{
    ck_assert(listen_on(AF_INET));
    open_url(text_of("%s:%d%s", host, port, rest));
}

static void finish(void)
{
    transport->close(transport);
}

static void finished(void *context, const struct reply *reply)
{
    (void)context;
    outcome = reply->trouble ? text_of("%s", reply->trouble)
                             : text_of("%.*s", (int)reply->size, reply->body);
}

static void ask(const char *path)
{
    outcome = NULL;
    request = (struct request){ .path = path, .limit = 100, .finished = finished };
    transport->start(transport, &request);
}

static bool is_readable(int fd)
{
    return poll(&(struct pollfd){ .fd = fd, .events = POLLIN }, 1, 0) == 1;
}

static void run_until_readable(int fd)
{
    while (!is_readable(fd)) {
        ck_assert_msg(!outcome, "%s", outcome);
        transport->run(transport, 1);
    }
}

static int next_connection(void)
{
    run_until_readable(listener);
    return accept4(listener, NULL, NULL, SOCK_CLOEXEC);
}

static const char *next_request(int fd)
{
    char head[1024] = "";
    run_until_readable(fd);
    ck_assert_int_ge(read(fd, head, sizeof head - 1), 0);
    return text_of("%s", head);
}

static const char *await_outcome(void)
{
    while (!outcome)
        transport->run(transport, ATLASD_FOREVER);
    return outcome;
}

/* Gives the request. */
static const char *serve(int fd, const char *reply)
{
    const char *head = next_request(fd);
    ck_assert_int_eq(write(fd, reply, strlen(reply)), strlen(reply));
    await_outcome();
    return head;
}

START_TEST(a_connection_is_kept_and_one_that_was_closed_meanwhile_costs_no_failure)
{
    start("127.0.0.1", "");
    ask("/a");
    int fd = next_connection();
    serve(fd, OK("a"));
    ask("/b");
    serve(fd, OK("b"));
    ck_assert_str_eq(outcome, "b");
    ck_assert(!is_readable(listener));

    ask("/c");
    if (_i)
        run_until_readable(fd); /* Closing with the request unread is a reset. */
    close(fd);
    serve(next_connection(), OK("c"));
    ck_assert_str_eq(outcome, "c");
    finish();
}
END_TEST

START_TEST(a_cancelled_request_takes_its_connection_with_it)
{
    start("127.0.0.1", "");
    ask("/a");
    int fd = next_connection();
    next_request(fd);
    transport->cancel(transport, &request);
    ck_assert_str_eq(next_request(fd), "");
    ck_assert_ptr_null(outcome);
    finish();
}
END_TEST

START_TEST(the_token_goes_in_a_header_and_a_redirect_is_not_followed)
{
    start("localhost", "/art/?token=secret");
    ask("/a");
    const char *head = serve(
        next_connection(),
        text_of("HTTP/1.1 302 Found\r\nContent-Length: 0\r\nLocation: http://127.0.0.1:%d/\r\n\r\n",
                port));
    assert_contains(
        head,
        text_of("GET /art/a HTTP/1.1\r\nHost: localhost:%d\r\nAuthorization: Bearer secret\r\n",
                port));
    ck_assert_str_eq(outcome, text_of("http://localhost:%d/art answered 302 for /a", port));
    ck_assert(!is_readable(listener));
    finish();
}
END_TEST

START_TEST(a_path_cannot_add_a_header_or_name_a_host)
{
    const char *paths[] = { "/a HTTP/1.1\r\nX: y", "/a\n", "@b/", "" };
    start("127.0.0.1", "");
    for (int i = 0; i < COUNT_OF(paths); i++) {
        ask(paths[i]);
        await_outcome();
        assert_contains(outcome, "that is not a path");
    }
    ck_assert(!is_readable(listener));
    finish();
}
END_TEST

START_TEST(no_socket_passes_to_a_child_or_delays_a_request)
{
    int undelayed = 0;
    start("127.0.0.1", "");
    ask("/a");
    int served = next_connection();
    for (int fd = listener; fd < served; fd++) {
        int type, value = 0;
        socklen_t size = sizeof value;
        if (getsockopt(fd, SOL_SOCKET, SO_TYPE, &type, &size) == 0)
            ck_assert_int_eq(fcntl(fd, F_GETFD), FD_CLOEXEC);
        undelayed += getsockopt(fd, IPPROTO_TCP, TCP_NODELAY, &value, &size) == 0 && value;
    }
    ck_assert_int_eq(undelayed, 1);
    finish();
}
END_TEST

static const struct {
    int family;
    const char *host;
} hosts[] = { { AF_INET, "both.test" },
              { AF_INET6, "both.test" },
              { AF_INET6, "localhost" },
              { AF_INET6, "[::1]" } };

START_TEST(a_host_is_reached_at_whichever_address_listens)
{
    ck_assert(listen_on(hosts[_i].family));
    open_url(text_of("%s:%d", hosts[_i].host, port));
    ask("/a");
    serve(next_connection(), OK("a"));
    ck_assert_str_eq(outcome, "a");
    finish();
}
END_TEST

START_TEST(an_unknown_name_is_said_to_be_so)
{
    start("unknown.test", "");
    ask("/a");
    await_outcome();
    assert_contains(outcome, "the host's name is not known");
    finish();
}
END_TEST

START_TEST(a_lookup_that_hangs_holds_up_neither_a_run_nor_a_close)
{
    ck_assert(sem_init(&lookup_began, 0, 0) == 0 && sem_init(&lookup_may_end, 0, 0) == 0);
    start("slow.test", "");
    ask("/a");
    transport->run(transport, 0);
    sem_wait(&lookup_began);
    transport->wake(transport);
    transport->run(transport, ATLASD_FOREVER);
    ck_assert_ptr_null(outcome);
    finish();
    sem_post(&lookup_may_end);
}
END_TEST

START_TEST(a_proxy_is_asked_for_the_whole_url_unless_no_proxy_has_the_host)
{
    ck_assert(listen_on(AF_INET));
    setenv("http_proxy", text_of("127.0.0.1:%d", port), 1);
    setenv("no_proxy", _i ? "test" : "other", 1);
    open_url(text_of("http://both.test:%d", port));
    ask("/a");
    const char *head = serve(next_connection(), OK("a"));
    assert_contains(head, _i ? "GET /a " : text_of("GET http://both.test:%d/a ", port));
    finish();
}
END_TEST

#ifdef ATLASD_WITH_CURL
START_TEST(https_begins_with_a_tls_handshake)
{
    enum { TLS_HANDSHAKE = 22 };
    start("https://127.0.0.1", "/?token=secret");
    ask("/a");
    const char *first = serve(next_connection(), OK("a"));
    ck_assert_int_eq(first[0], TLS_HANDSHAKE);
    assert_contains(outcome, "cannot fetch https://127.0.0.1");
    finish();
}
END_TEST

/* Which also takes whole replies through libcurl, with no certificate to make. */
START_TEST(a_socks_proxy_is_left_to_libcurl)
{
    static const char no_login[] = { 5, 0 }, granted[10] = { 5, 0, 0, 1 };
    ck_assert(listen_on(AF_INET));
    setenv("http_proxy", text_of("socks5h://127.0.0.1:%d", port), 1);
    setenv("no_proxy", "other", 1);
    open_url(text_of("http://both.test:%d/?token=secret", port));
    ask("/a");
    int fd = next_connection();
    next_request(fd);
    ck_assert_int_eq(write(fd, no_login, sizeof no_login), sizeof no_login);
    next_request(fd);
    ck_assert_int_eq(write(fd, granted, sizeof granted), sizeof granted);
    const char *head = serve(fd, OK("a"));
    assert_contains(head, "Authorization: Bearer secret\r\n");
    ck_assert_str_eq(outcome, "a");
    ask("/b");
    serve(fd, "HTTP/1.1 404 No\r\nContent-Length: 0\r\n\r\n");
    assert_contains(outcome, "answered 404 for /b");
    finish();
}
END_TEST
#endif

void add_tests(TCase *tests)
{
    setenv("no_proxy", "*", 1);
    bool has_ipv6 = listen_on(AF_INET6);
    close(listener);
    if (!has_ipv6)
        puts("SKIP: the tests that need ::1");
    fflush(stdout);
    tcase_add_loop_test(
        tests, a_connection_is_kept_and_one_that_was_closed_meanwhile_costs_no_failure, 0, 2);
    tcase_add_test(tests, a_cancelled_request_takes_its_connection_with_it);
    tcase_add_test(tests, the_token_goes_in_a_header_and_a_redirect_is_not_followed);
    tcase_add_test(tests, a_path_cannot_add_a_header_or_name_a_host);
    tcase_add_test(tests, no_socket_passes_to_a_child_or_delays_a_request);
    tcase_add_loop_test(tests, a_host_is_reached_at_whichever_address_listens, 0,
                        has_ipv6 ? COUNT_OF(hosts) : 1);
    tcase_add_test(tests, an_unknown_name_is_said_to_be_so);
    tcase_add_test(tests, a_lookup_that_hangs_holds_up_neither_a_run_nor_a_close);
    tcase_add_loop_test(tests, a_proxy_is_asked_for_the_whole_url_unless_no_proxy_has_the_host, 0,
                        2);
#ifdef ATLASD_WITH_CURL
    tcase_add_test(tests, https_begins_with_a_tls_handshake);
    tcase_add_test(tests, a_socks_proxy_is_left_to_libcurl);
#endif
}
