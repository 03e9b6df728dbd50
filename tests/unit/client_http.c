/* The client's reading of URLs, no_proxy and replies, and its writing of requests. */
#include "client/io/http_parser.h"
#include "client/io/proxy.h"
#include "client/io/request_head.h"
#include "tests/support/expect.h"

static const struct {
    const char *text, *base, *host, *authority;
    int port;
    bool is_loopback;
} urls[] = {
    { "art:7451", "http://art:7451", "art", "art:7451", 7451, false },
    { "HTTP://LocalHost///", "http://LocalHost", "LocalHost", "LocalHost", 80, true },
    { "https://u:p@a.b/c/é/?token=x", "https://a.b/c/%C3%A9", "a.b", "a.b", 443, false },
    { "http://[::1]:9", "http://[::1]:9", "::1", "[::1]:9", 9, true },
    { "[fe80::1%25eth0]:9", "http://[fe80::1%25eth0]:9", "fe80::1%eth0", "[fe80::1]:9", 9, false },
    { "127.9.0.1:", "http://127.9.0.1:", "127.9.0.1", "127.9.0.1", 80, true },
    { "127.0.0.1.5", "http://127.0.0.1.5", "127.0.0.1.5", "127.0.0.1.5", 80, false },
    { "127.0.0.09", "http://127.0.0.09", "127.0.0.09", "127.0.0.09", 80, false },
    { "127.0.0.1:1@b", "http://b", "b", "b", 80, false },
    { "b/@127.0.0.1", "http://b/@127.0.0.1", "b", "b", 80, false },
};

START_TEST(a_url_is_cut_into_its_parts)
{
    struct url url;
    ck_assert_int_eq(atlasd_url_parse(&url, urls[_i].text), URL_GOOD);
    ck_assert_str_eq(url.base.data, urls[_i].base);
    ck_assert_str_eq(url.host.data, urls[_i].host);
    ck_assert_str_eq(url.authority.data, urls[_i].authority);
    ck_assert_int_eq(url.port, urls[_i].port);
    ck_assert_int_eq(atlasd_url_is_loopback(&url), urls[_i].is_loopback);
    atlasd_url_free(&url);
}
END_TEST

START_TEST(a_malformed_url_is_refused)
{
    const char *texts[] = { "",      "ftp://a", "a:65536",  "a:1x",        "a b",   "a\r\nX: y",
                            "a/b c", "a#b",     "[::1",     "[1.2.3.4]",   "[::g]", "::1",
                            "a@b@c", "a\\@",    "a?token=", "a?token=x&y", "a?b" };
    for (int i = 0; i < COUNT_OF(texts); i++) {
        struct url url;
        ck_assert_msg(atlasd_url_parse(&url, texts[i]) == URL_MALFORMED, "%s is taken", texts[i]);
        atlasd_url_free(&url);
    }
}
END_TEST

START_TEST(no_proxy_names_domains_addresses_and_networks)
{
    const char *list = "studio.lan, .corp.\t10.1.0.0/17,192.168.0.7,fd00::/8";
    const char *waived[] = { "studio.lan", "art.Studio.LAN.", "a.corp",
                             "10.1.127.9", "192.168.0.7",     "fd12::1" };
    const char *others[] = { "mystudio.lan", "lan", "10.1.128.9", "192.168.0.70", "fe00::1" };
    for (int i = 0; i < COUNT_OF(waived); i++)
        ck_assert_msg(atlasd_proxy_is_waived(list, waived[i]), "%s", waived[i]);
    for (int i = 0; i < COUNT_OF(others); i++)
        ck_assert_msg(!atlasd_proxy_is_waived(list, others[i]) &&
                          atlasd_proxy_is_waived("*", others[i]),
                      "%s", others[i]);
}
END_TEST

START_TEST(logins_are_sent_as_basic_credentials)
{
    struct url url, proxy;
    struct text head = { 0 };
    ck_assert(atlasd_url_parse(&url, "Aladdin:open%20sesame@a/b") == URL_GOOD &&
              atlasd_url_parse(&proxy, "user@p") == URL_GOOD);
    ck_assert(atlasd_request_head(&head, true, "http://a/b/c", &url, &proxy));
    assert_contains(head.data, "POST http://a/b/c HTTP/1.1\r\nHost: a\r\n"
                               "Authorization: Basic QWxhZGRpbjpvcGVuIHNlc2FtZQ==\r\n"
                               "Proxy-Authorization: Basic dXNlcjo=\r\nContent-Length: 0\r\n");
    atlasd_text_free(&head);
    atlasd_url_free(&url);
    atlasd_url_free(&proxy);
}
END_TEST

#define OK "HTTP/1.1 200 OK\r\n"
#define CHUNKED OK "Transfer-Encoding: Chunked\r\n\r\n"

static const struct {
    const char *text;
    const char *outcome; /* The body; or "!" and part of the complaint. */
    bool is_last;
} replies[] = {
    { OK "content-LENGTH:\t2 \r\n\r\nab", "ab", false },
    { OK "Content-Length: 0\r\nConnection: x, Close\r\n\r\n", "", true },
    { OK "Content-Length: 1\r\n\r\nab", "a", true },
    { OK "\r\nab", "ab", true },
    { "HTTP/1.0 200\nContent-Length: 1\n\na", "a", true },
    { "HTTP/1.1 204 No\r\n\r\n", "", false },
    { "HTTP/1.1 103 Hints\r\nContent-Length: 9\r\n\r\n" OK "Content-Length: 1\r\n\r\na", "a",
      false },
    { CHUNKED "1;x=y\r\na\r\nA\r\n0123456789\r\n0\r\nTrailer: z\r\n\r\n", "a0123456789", false },
    { "", "!no reply", true },
    { "SSH-2.0\r\n", "!not HTTP", true },
    { "HTTP/1.1 2000 OK\r\n", "!not HTTP", true },
    { OK "A: b\rContent-Length: 0\r\n\r\n", "!not HTTP", true },
    { OK "Content-Length : 1\r\n\r\na", "!malformed header", true },
    { OK "Content-Length: 3\r\n\r\nab", "!cut off", true },
    { OK "Content-Length: -1\r\n\r\n", "!Content-Length", true },
    { OK "Content-Length: 99999999999999999999\r\n\r\n", "!Content-Length", true },
    { OK "Content-Length: 1\r\nContent-Length: 2\r\n\r\nab", "!Content-Length", true },
    { OK "Content-Length: 1\r\nTransfer-Encoding: chunked\r\n\r\n", "!both", true },
    { OK "Transfer-Encoding: gzip, chunked\r\n\r\n", "!other than chunked", true },
    { CHUNKED "0x1\r\na\r\n0\r\n\r\n", "!chunk", true },
    { CHUNKED "1\r\nab\r\n0\r\n\r\n", "!chunk", true },
    { CHUNKED "1\r\na\r\n", "!cut off", true },
};

static const char *collect(void *body, int status, const char *data, size_t size)
{
    ck_assert(status == 200 && atlasd_text_append(body, data, size));
    return NULL;
}

static void assert_reads_as(const char *text, size_t piece, const char *outcome, bool is_last)
{
    struct reply_parser parser = { 0 };
    struct text body = { 0 };
    const char *wrong = NULL;
    for (size_t at = 0; !wrong && at < strlen(text); at += piece)
        wrong =
            atlasd_reply_parser_feed(&parser, text + at, strnlen(text + at, piece), collect, &body);
    if (!wrong && parser.part != PART_NONE)
        wrong = atlasd_reply_parser_end(&parser);
    if (outcome[0] == '!') {
        ck_assert_msg(wrong && strstr(wrong, outcome + 1), "%s", wrong ? wrong : "it is taken");
    } else {
        ck_assert_msg(!wrong, "%s", wrong);
        ck_assert_str_eq(body.size ? body.data : "", outcome);
        ck_assert_int_eq(parser.is_last, is_last);
    }
    atlasd_text_free(&body);
    atlasd_text_free(&parser.line);
}

START_TEST(a_reply_reads_the_same_in_pieces_of_any_size)
{
    for (size_t piece = 1; piece <= strlen(replies[_i].text) + 1; piece++)
        assert_reads_as(replies[_i].text, piece, replies[_i].outcome, replies[_i].is_last);
}
END_TEST

START_TEST(endless_headers_are_refused)
{
    assert_reads_as(text_of(OK "A: %300000s", ""), 1 << 16, "!too long", true);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_url_is_cut_into_its_parts, 0, COUNT_OF(urls));
    tcase_add_test(tests, a_malformed_url_is_refused);
    tcase_add_test(tests, no_proxy_names_domains_addresses_and_networks);
    tcase_add_test(tests, logins_are_sent_as_basic_credentials);
    tcase_add_loop_test(tests, a_reply_reads_the_same_in_pieces_of_any_size, 0, COUNT_OF(replies));
    tcase_add_test(tests, endless_headers_are_refused);
}
